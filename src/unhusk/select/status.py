"""Recognise pages that have no content to give: bot checks, and shells that a script would fill."""

import re
from typing import Literal

from unhusk.page.model import Page

type Status = Literal["ok", "empty", "needs_javascript", "blocked", "not_html"]

_SHORT = 1000
"""A page with more characters than this outside links is taken at face value."""

# A headline can begin with the same words, so these must make up a whole line, or a whole part of the title.
_BLOCKED_LINE = re.compile(
    r"(?:just a moment|one more step|attention required|access (?:to this page has been )?denied|(?:403 )?forbidden"
    r"|security (?:check|verification)|human verification|robot (?:check|or human)|are you a (?:robot|human)|captcha"
    r"|(?:429 )?too many requests|request (?:rejected|blocked)|pardon our interruption|ddos-guard|zugriff verweigert"
    r"|accès refusé|доступ запрещ[её]н"
    r"|(?:百度)?安全验证|人机验证|访问验证|验证中心|访问被拒绝|环境异常)\W*",
    re.IGNORECASE,
)
_BLOCKED_PHRASE = re.compile(
    r"(?:verify|verifying|confirm|prove) (?:that )?you(?: a|['’])re (?:a |not a )?(?:human|robot|bot)"
    r"|checking (?:your browser|if the site connection)|unusual traffic from your|you(?: ha|['’])ve been blocked"
    r"|complete the (?:security check|captcha)|request unsuccessful\. incapsula|you don't have permission to access"
    r"|kein roboter|n'êtes pas un robot|вы не робот"
    r"|ロボットではありません|完成(?:安全|下方|下列)?验证|(?:拖动|按住).{0,4}滑块|访问(?:过于|太)频繁",
    re.IGNORECASE,
)
_WANTS_SCRIPT = re.compile(
    r"(?:enable|turn on|activate|requires?|needs?|without|aktivieren sie|activer|activa|включите)"
    r" (?:the |le )?javascript"
    r"|javascript (?:is |must be |appears to be |seems to be )?(?:required|disabled|enabled|not available|turned off)"
    r"|(?:启用|开启|打开|支持|啟用) ?javascript|javascript ?(?:を有効|aktivier)",
    re.IGNORECASE,
)
_LOADING = re.compile(r"(?:loading|please wait|redirecting|(?:正在)?加载中?|読み込み中)\W*", re.IGNORECASE)
_MOUNT_POINT = "#root, #app, #__next, #__nuxt, #___gatsby, #react-root, #svelte, app-root, [data-reactroot], [ng-view]"
_TITLE_PARTS = re.compile(r"\s[|–—-]\s|[|_]")


def status_of(page: Page, kept: list[int], doubted: bool) -> Status:
    """Why `kept` is not worth returning, or `ok`. `doubted` says that no block scored well."""
    if sum(page.sizes) - sum(page.link_sizes) > _SHORT:
        return "ok" if kept else "empty"
    if _is_blocked(page, kept):
        return "blocked"
    rest = 0
    for block in kept:
        rest += 0 if _is_notice(page, block) else len(page.text(block).encode())
        if rest >= 80:
            return "ok"
    if any(_is_notice(page, block) for block in range(len(page))) or _is_shell(page, bool(rest) and not doubted):
        return "needs_javascript"
    is_stray = doubted and rest < 40 and sum(page.link_sizes) > 300  # a label among menus, such as a search box's
    return "ok" if kept and not is_stray else "empty"


def _is_blocked(page: Page, kept: list[int]) -> bool:
    """A bot check both names itself and says what to do. On a very small page, one of the two is enough."""
    unlinked = [block for block in range(len(page)) if page.sizes[block] > page.link_sizes[block]]
    labels = [*_TITLE_PARTS.split(page.title[:200]), *map(page.text, unlinked[:3])]
    named = any(_BLOCKED_LINE.fullmatch(label.strip()) for label in labels)
    small = len(page) < 15 and sum(page.sizes[block] for block in kept) < 300
    if named == small:
        return named
    return any(_BLOCKED_PHRASE.search(page.text(block)) for block in unlinked)


def _is_notice(page: Page, block: int) -> bool:
    """Whether a block only stands in for what a script would show."""
    line = page.text(block) if page.sizes[block] > page.link_sizes[block] else ""
    return bool(_LOADING.fullmatch(line) or (len(line) < 200 and _WANTS_SCRIPT.search(line)))


def _is_shell(page: Page, has_text: bool) -> bool:
    if not page.tree.select_one("script[src], script:not([type]), script[type*=javascript], script[type=module]"):
        return False
    if not len(page) or any(not node.text.strip() for node in page.tree.select(_MOUNT_POINT)[:10]):
        return True
    if has_text:
        return False
    notices = page.tree.select("noscript")[:10]
    is_bare = len(page) < 20 and len(page.tree.select("script")) > 5
    return is_bare or any(_WANTS_SCRIPT.search(node.text) for node in notices)
