"""The service's routes."""

from asyncio import CancelledError
from importlib.metadata import distributions
from typing import Annotated, Literal

from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse

from unhusk.fields import FIELDS
from unhusk.server import schema
from unhusk.server.home import home_page
from unhusk.server.intake import SEND_THE_PAGE, Intake, Linger
from unhusk.server.jobs import ENCODINGS, Format, Job

# Should a browser open an answer, the sandbox gives it an origin of its own.
_INERT = "sandbox; default-src 'none'"
_REPORT = "sandbox allow-scripts"  # the report carries the rest of its policy


def create_app(intake: Intake) -> FastAPI:
    """The service as an ASGI application."""
    templates = sorted(intake.settings.templates)
    app = FastAPI(
        title="unhusk",
        summary="A web page in, its content out.",
        version=next((found.version for found in distributions(name="unhusk")), "unknown"),
        docs_url=None,  # both viewers load their code from a CDN
        redoc_url=None,
        exception_handlers={RequestValidationError: _explain},
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(Linger)
    home = home_page(templates)

    async def respond(
        request: Request, query: schema.PageQuery, format: Format | Literal["report"], fields: tuple[str, ...] = ()
    ) -> Response:
        if query.template is not None and query.template not in intake.settings.templates:
            raise HTTPException(422, f"template: there is no {query.template!r}; /health lists those that were loaded")
        content_type, encoding = _describe_body(request)
        options = {name: value for name in ("favor", "keep", "drop") if (value := getattr(query, name))}
        job = Job(format, fields, query.url or None, content_type, encoding, query.method, query.template, options)
        try:
            answer = await intake.run(request, job)
        except CancelledError:  # how uvicorn ends a request that outlasts the time for stopping
            raise HTTPException(503, "the service stopped before this page was done") from None
        if answer.status is None:
            raise HTTPException(answer.code, answer.content.decode())
        headers = {
            "Unhusk-Status": answer.status,
            "Content-Security-Policy": _REPORT if format == "report" else _INERT,
            "X-Content-Type-Options": "nosniff",
        }
        return Response(answer.content, headers=headers, media_type=schema.MEDIA_TYPES.get(format, "text/html"))

    @app.post("/extract", openapi_extra=schema.PAGE_BODY, responses=schema.DOCUMENT)
    async def extract(request: Request, query: Annotated[schema.ExtractQuery, Query()]) -> Response:
        """Extract the body and the metadata of the page in the request body."""
        fields = tuple(name for names in query.fields for name in names.replace(",", " ").split())
        if unknown := [name for name in fields if name not in FIELDS]:
            raise HTTPException(422, f"fields: there is no {unknown[0]!r}; the fields are {', '.join(FIELDS)}")
        if fields and query.format != "json":
            raise HTTPException(400, f"fields goes with format=json, not format={query.format}")
        return await respond(request, query, query.format, fields or FIELDS)

    @app.post("/inspect", openapi_extra=schema.PAGE_BODY, responses=schema.REPORT, response_class=Response)
    async def inspect(request: Request, query: Annotated[schema.PageQuery, Query()]) -> Response:
        """Write the inspector's report on the page in the request body."""
        return await respond(request, query, "report")

    @app.get("/health")
    @app.head("/health", include_in_schema=False)
    async def health() -> schema.Health:
        """Answers at once, however busy the workers are."""
        return schema.Health(status="ok", version=app.version, workers=intake.workers, templates=templates)

    @app.get("/", include_in_schema=False)
    async def paste() -> Response:
        return HTMLResponse(home)

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return RedirectResponse("./#api")

    return app


def _describe_body(request: Request) -> tuple[str | None, str]:
    """The body's `Content-Type` and `Content-Encoding`, if they can be a page's."""
    content_type = request.headers.get("content-type")
    if content_type and content_type.lower().startswith(("multipart/form-data", "application/json")):
        raise HTTPException(415, f"the body is {content_type.partition(';')[0]}: {SEND_THE_PAGE}")
    encoding = ", ".join(request.headers.getlist("content-encoding")).lower() or "identity"
    if encoding not in ENCODINGS:
        known = "gzip, deflate, zstd"
        raise HTTPException(415, f"Content-Encoding {encoding!r} is not one of {known}", {"Accept-Encoding": known})
    return content_type, encoding


async def _explain(_request: Request, error: RequestValidationError) -> Response:
    """Give a bad parameter the one-line `detail` that every other refusal has."""
    unknown = "there is no such parameter (if it is part of the page's address, percent-encode `url`)"
    problems = (
        f"{problem['loc'][-1]}: {unknown if problem['type'] == 'extra_forbidden' else problem['msg']}"
        for problem in error.errors()
    )
    return JSONResponse({"detail": "; ".join(problems)}, 422)
