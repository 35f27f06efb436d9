from handrail.analysis.matrix import Origin, Row, matrix
from handrail.cli.options import (
    AgentOption,
    JsonOption,
    OpaUrlOption,
    PolicyOption,
    RootOption,
    SpaceOption,
)
from handrail.cli.output import print_json, print_table
from handrail.cli.verdicts import note_misspelt_scopes
from handrail.opa.project import open_judge


def command(
    agent: AgentOption = None,
    space: SpaceOption = None,
    policy: PolicyOption = None,
    root: RootOption = None,
    opa_url: OpaUrlOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show each class's decision, and where it comes from."""
    with open_judge(policy, root, opa_url) as judge:
        note_misspelt_scopes(judge, agent, space)
        rows = matrix(judge, agent=agent, space=space)
    if as_json:
        print_json([row.to_json() for row in rows])
    else:
        print_table([("CLASS", "DECISION", "FROM", "RULE"), *map(_cells, rows)])


def _cells(row: Row) -> tuple[str, ...]:
    origin = row.origin + (f" ({row.source})" if row.origin is Origin.INHERITED else "")
    if row.decision != row.resolved:
        origin += f": {row.resolved}, changed by the autonomy dial"
    return row.name, row.decision, origin, str(row.rule or "")
