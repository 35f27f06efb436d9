"""Codex. It reads and searches through its shell, and writes by patch."""

from handrail.enforce.adapters import tools
from handrail.enforce.adapters.client import Client, command_handler, read_use

CODEX: Client = Client(
    name="codex",
    settings=".codex/hooks.json",
    tool_event="PreToolUse",
    stop_event="Stop",
    project_variable=None,  # it runs hooks in the folder where the session began
    can_ask=False,
    handler=command_handler,
    blocks_on_failure=True,
    read=lambda payload, environment, cwd: read_use(CODEX, payload, environment, cwd),
    tools={
        "Bash": tools.shell,
        "apply_patch": tools.patch,
        "view_image": tools.read,
        "web_search": tools.web_search,
        **tools.all_of(
            """update_plan request_user_input request_user_input_async request_permissions
            send_message_to_user_async spawn_agent send_input send_message followup_task wait_agent
            resume_agent interrupt_agent close_agent list_agents list_agent_models tool_search
            get_goal create_goal update_goal get_context_remaining sleep
            list_mcp_resources list_mcp_resource_templates""",
            tools.harmless,
        ),
    },
)
