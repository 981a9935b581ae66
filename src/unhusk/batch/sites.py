"""A worker's part of `--by-site`."""

import hashlib
import pickle
import re
from compression import zstd
from dataclasses import replace
from pathlib import Path

from unhusk.batch.job import Job
from unhusk.batch.records import Extraction
from unhusk.inputs.lists import host_of
from unhusk.inputs.pages import Failure, RawPage

MIN_PAGES, SAMPLES = 5, 20
_FOLDER_SHARE = 0.8


def site_of(page: RawPage | Failure, job: Job) -> str | None:
    """A name for the page's site that is safe as a file name.

    It is the host that the page came from, or else that of its canonical address, or else a saved page's folder.
    """
    if isinstance(page, Failure):
        return None
    try:
        site = host_of(page.url) or host_of(Extraction(options=job.extraction.options).document(page).url)
    except Exception:  # it will fail again, and be logged, when it is extracted
        return None
    if site is None and page.origin.position is not None:
        return None
    if site and re.fullmatch(r"[a-z\d][a-z\d.-]{0,99}", site, re.ASCII):
        return site
    place = Path(site or Path(page.origin.input).absolute().parent)
    return f"{re.sub(r'[\W_]+', '-', place.name)[:40]}_{hashlib.sha256(ascii(str(place)).encode()).hexdigest()[:12]}"


def pack(page: RawPage) -> bytes:
    """A sample, to be set aside until its site's other samples are found. It does not outlive the run."""
    return zstd.compress(pickle.dumps(replace(page, later_parts=())), 1)


def unpack(data: bytes) -> RawPage:
    """The reverse of `pack`."""
    page: RawPage = pickle.loads(zstd.decompress(data))
    return page


def learn_site(site: str, pages: list[RawPage], job: Job) -> None:
    """Write a site's template. Without one, as when all its pages are the same, they are read one by one."""
    from unhusk.site import learn

    try:
        template = learn(pages, options=job.extraction.options)
        if "_" in site:  # a folder, which may as well hold pages from anywhere
            trial = replace(job.extraction, template=template)
            if sum(bool(trial.document(page).template_fits) for page in pages) < _FOLDER_SHARE * len(pages):
                return
    except Exception:
        return
    template.save(job.templates / f"{site}.json")


def extraction_for(job: Job, site: str | None) -> Extraction:
    """The job's extraction with the site's template, if it has one."""
    if site is None or not (path := job.templates / f"{site}.json").exists():
        return job.extraction
    from unhusk.site import Template

    return replace(job.extraction, template=Template.load(path))
