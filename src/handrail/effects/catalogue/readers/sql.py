"""The SQL that database clients send. Nothing here is read unless the policy asks about SQL."""

import re
from itertools import dropwhile

from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.roles import STANDARD_INPUT
from handrail.effects.presuming import StatementCollector
from handrail.effects.sql import record_sql
from handrail.effects.sql.dialects import SqlDialect
from handrail.model.effects import UNKNOWN

_PROGRAMS = {
    SqlDialect.POSTGRES: "psql pgcli cockroach heroku",
    SqlDialect.MYSQL: "mysql mycli",
    SqlDialect.SQLITE: "sqlite3 litecli wrangler turso",
    SqlDialect.DUCKDB: "duckdb",
    SqlDialect.TSQL: "sqlcmd",
    SqlDialect.CLICKHOUSE: "clickhouse clickhouse-client clickhouse-local",
    SqlDialect.BIGQUERY: "bq",
    SqlDialect.SNOWFLAKE: "snowsql snow",
}
_DIALECTS = {name: dialect for dialect, names in _PROGRAMS.items() for name in names.split()}
_FIXED_STATEMENTS = {
    "createdb": "create database",
    "createuser": "create role; create user",
    "dropdb": "drop database",
    "dropuser": "drop role; drop user",
    "mysqladmin create": "create database",
    "mysqladmin drop": "drop database",
}
CLIENTS = frozenset({*_DIALECTS, *(title.split()[0] for title in _FIXED_STATEMENTS)})
_BATCH_END = re.compile(r"^[ \t]*+go[ \t]*+\d*+[ \t\r]*+$", re.IGNORECASE | re.MULTILINE)
_CLIENT_SYNTAX = {
    SqlDialect.TSQL: re.compile(r"^[ \t]*+(:|!!)|\$\(", re.MULTILINE),
    SqlDialect.SNOWFLAKE: re.compile(r"^[ \t]*+!|&[{a-zA-Z_]|<%", re.MULTILINE),
}
"""A client's own commands and variables, which can bring in any text."""
_QUERY_OPTIONS = ("-c", "--command", "-e", "--execute")


def is_asked(context: CommandContext) -> bool:
    """Tell whether the policy judges statements."""
    return context.collector.environment.asked.sql


def send(context: CommandContext, text: str | None) -> None:
    """Note the statements of a text, in the client's dialect. None is text that is not seen."""
    if not is_asked(context):
        return
    dialect = _DIALECTS.get(context.parsed.entry.program.names[0])
    text = UNKNOWN if text is None else text
    if dialect is SqlDialect.TSQL:
        text = _BATCH_END.sub(";", text)
    if dialect in _CLIENT_SYNTAX and _CLIENT_SYNTAX[dialect].search(text):
        text += f"\n;{UNKNOWN}"
    context.later(lambda cause: record_sql(text, context.collector, cause, dialect))


def send_if_readable(context: CommandContext, text: str) -> None:
    """Note the statements that can be read in a text which may not be SQL at all."""

    def record(cause: int) -> None:
        record_sql(text, StatementCollector(context.collector, cause, is_local=False), cause)

    if is_asked(context):
        context.later(record)


def send_file(context: CommandContext, name: str) -> None:
    """Note a read of a file, or of standard input, and its statements."""
    if name in STANDARD_INPUT:
        name = context.call.stdin_file or "-"
    context.read(name)
    if is_asked(context):
        send(context, context.text(name))


def send_input(context: CommandContext) -> None:
    """Note the statements on standard input, unless an option or an operand gave some."""
    parsed = context.parsed
    has_option = any({"sql", "sql-file"} & set(given.spec.does) for given in parsed.given)
    has_operand = parsed.shape.between == "sql" and parsed.arguments[len(parsed.shape.first) :]
    if is_asked(context) and not (has_option or has_operand):
        send_file(context, "-")
    send_unknown_options(context)


def send_unknown_options(context: CommandContext) -> None:
    """Note that an unknown word after the database's name may be an option that holds SQL."""
    from_database = dropwhile(lambda word: word.startswith(UNKNOWN), context.parsed.arguments)
    if context.parsed.open and any(word.startswith(UNKNOWN) for word in from_database):
        send(context, None)


def send_joined(context: CommandContext) -> None:
    """Note the statement that all the operands spell together, as after `bq query`."""
    if words := context.parsed.arguments:
        send(context, " ".join(words))
    else:
        send_input(context)


def send_fixed(context: CommandContext) -> None:
    """Note the statement that a program such as `dropdb` stands for. A team's is unknown."""
    send(context, _FIXED_STATEMENTS.get(context.parsed.entry.title))


def django(context: CommandContext) -> None:
    """Note what `dbshell` sends, when it is the command of `manage.py` or `django-admin`."""
    words = context.parsed.script or context.parsed.words
    if not is_asked(context) or words[1:2] != ("dbshell",):
        return
    passed_on = words[words.index("--") + 1 :] if "--" in words else ()
    for word in passed_on:
        if word not in _QUERY_OPTIONS:
            send(context, word)  # another option is no statement, and so is unknown
    if not passed_on:
        send_file(context, "-")
