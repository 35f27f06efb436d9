"""The page's routes. An address names all that the page shows, so a reload loses nothing."""

import re
import threading

from flask import Flask, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from handrail.hooks.enforcement import enforcement_table
from handrail.language.diagnostics import PolicyError
from handrail.language.policy import Policy
from handrail.model.errors import HandrailError, InputError
from handrail.model.scope import WORKSPACE, Scope, ScopeKind
from handrail.model.text import count, printable
from handrail.model.vocabulary import CLASSES, MODES, Stage
from handrail.report.verdicts import layer_text, loss_row
from handrail.web import scopes, whatif
from handrail.web.access import Access
from handrail.web.activity import ActivityPage, local_time
from handrail.web.editor import Editor, SavedEdit
from handrail.web.live import LivePolicy, digest
from handrail.web.memory import Recent

_MAX_FORM_BYTES = 1 << 20
_TOO_LARGE = "the form takes up to 1 MB; try a longer command with `handrail probe --batch`"
_MAX_DIAGNOSTICS = 50


def create_app(live: LivePolicy, access: Access, *, editable: bool) -> Flask:
    """Build the app that shows the policy and, if `editable`, changes it."""
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=_MAX_FORM_BYTES, MAX_FORM_MEMORY_SIZE=_MAX_FORM_BYTES)
    app.jinja_options = {"finalize": _visible, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(
        counted=count,
        code_spans=_code_spans,
        loss_row=loss_row,
        layer=layer_text,
        local_time=local_time,
    )
    app.jinja_env.globals.update(live=live, editable=editable, here=_here, digest=digest)
    access.guard(app)
    one_at_a_time = threading.Lock()  # there is one OPA, and one file
    page, activity_page = _PolicyPage(live), ActivityPage(live, editable=editable)

    def require_edit() -> None:
        if not editable:
            abort(403, "This page is read-only. To make changes, start it with `--edit`.")

    @app.get("/")
    def show() -> ResponseReturnValue:
        with one_at_a_time:
            return page.render()

    @app.post("/what-if")
    def ask() -> ResponseReturnValue:
        with one_at_a_time:
            return page.ask()

    @app.post("/")
    def edit() -> ResponseReturnValue:
        require_edit()
        with one_at_a_time:
            return page.edit()

    @app.get("/activity")
    def activity() -> ResponseReturnValue:
        with one_at_a_time:
            return activity_page.render()

    @app.post("/activity")
    def approve() -> ResponseReturnValue:
        require_edit()
        with one_at_a_time:
            return activity_page.answer()

    @app.get("/version")
    def version() -> ResponseReturnValue:
        with one_at_a_time:
            try:
                return {"version": live.current().version}
            except InputError as failure:
                return {"version": digest(str(failure))}

    app.register_error_handler(HandrailError, _failure_page)
    app.register_error_handler(HTTPException, _plain_error)
    return app


class _PolicyPage:
    """The view of one scope, with its forms."""

    def __init__(self, live: LivePolicy) -> None:
        self._live, self._editor = live, Editor(live)
        self._questions = Recent[dict[str, str]]()
        self._saved = Recent[SavedEdit]()

    def render(self, *, refusal: str = "", problem: str = "") -> str:
        """Draw the page, with the reason why an edit or a question was turned down."""
        snapshot = self._live.current()
        policy, judge = snapshot.policy, self._live.judge(snapshot)
        scope = _chosen_scope(policy)
        asked = self._questions.get(request.args.get("asked", "")) or {}
        question = whatif.WhatIfForm.from_form(asked | request.args.to_dict(), policy, scope)
        return render_template(
            "page.html",
            version=snapshot.version,
            scope=scope,
            scopes=scopes.scope_names(policy, scope, self._editor.dials),
            classes=scopes.class_rows(snapshot, judge, scope),
            files=scopes.other_rules(policy, scope, request.args.get("rule", "")),
            dials=scopes.dials(snapshot.own, scope, self._editor.dials),
            question=question,
            answer=whatif.Answer(problem=problem) if problem else whatif.answer(judge, question),
            vocabulary={"kinds": whatif.KINDS, "classes": CLASSES, "modes": MODES, "stages": Stage},
            enforcement=enforcement_table(),
            refusal=refusal,
            saved=self._saved.take(request.args.get("saved", "")),
            focus=request.args.get("focus"),
        )

    def ask(self) -> ResponseReturnValue:
        """Keep the what-if's fields, which can outgrow an address, and go to the verdict."""
        try:
            form = request.form.to_dict()
        except RequestEntityTooLarge:
            return self.render(problem=_TOO_LARGE), 413
        # The agent and the space stay in the address, where a link to another scope drops them.
        who = {kind.value: form.pop(kind, None) for kind in (ScopeKind.AGENT, ScopeKind.SPACE)}
        shown = dict.fromkeys(whatif.FIELDS) | who | {"asked": self._questions.keep(form)}
        return redirect(_here("show", **shown, focus="verdict"), 303)

    def edit(self) -> ResponseReturnValue:
        """Make a change, and go to the page that names it."""
        form = request.form
        try:
            saved = self._editor.apply(_chosen_scope(self._live.current().policy), form)
        except InputError as refusal:
            return self.render(refusal=str(refusal)), 409
        focus = form.get("undo") or f"{form.get('control')}-{form.get('value') or 'clear'}"
        return redirect(_here(saved=saved and self._saved.keep(saved), focus=focus), 303)


def _chosen_scope(policy: Policy) -> Scope:
    kind = request.args.get("scope")
    if kind not in (ScopeKind.AGENT, ScopeKind.SPACE):
        return WORKSPACE
    return scopes.named(policy, ScopeKind(kind), request.args.get("name", ""))


def _here(endpoint: str = "show", **changes: str | None) -> str:
    """Give this page's address, with the same scope and question unless they are changed."""
    keys = ("scope", "name", "asked", *whatif.FIELDS)
    kept = {key: request.args.get(key) for key in keys}
    return url_for(endpoint, **(kept | changes))  # type: ignore[arg-type]


def _failure_page(failure: HandrailError) -> ResponseReturnValue:
    broken = isinstance(failure, InputError)
    problems = [str(failure)]
    if isinstance(failure, PolicyError):
        problems = [diagnostic.render() for diagnostic in failure.diagnostics]
    page = render_template(
        "failure.html",
        version=digest(str(failure)) if broken else None,
        problems=problems[:_MAX_DIAGNOSTICS],
        total=len(problems),
    )
    if not broken:
        return page, 503
    return page, 409 if request.method == "POST" else 200


def _plain_error(error: HTTPException) -> ResponseReturnValue:
    """Answer with no template, since every address in one carries the token."""
    return f"{error.description}\n", error.code or 500, {"Content-Type": "text/plain"}


def _visible(value: object) -> object:
    """Spell out the characters that would hide or reorder text. Form values opt out with `|e`."""
    return value if isinstance(value, Markup) else printable(str(value))


def _code_spans(text: str) -> Markup:
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(Markup.escape(printable(text)))))
