"""What an environment variable's name says about its value."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from handrail.effects.variable_names import VariableNames
from handrail.model.effects import UNKNOWN, Command, Option

ANY_VARIABLE = UNKNOWN
"""In place of a name: the whole environment, or a variable that is chosen at run time."""
_EVERY_VARIABLE = Option(("--every-variable",), guessed=True)
"""What an ask or a deny sees on a command that is given, or prints, `ANY_VARIABLE`."""

_SECRET = VariableNames(
    """
    *SECRET* *TOKEN *TOKEN[_0-9]* *PASSWORD* *PASSWD* *PASSPHRASE* *PASSCODE* *CREDENTIAL*
    *_CREDS CREDS *KEY *_KEYS *KEY[_0-9]* PASS *_PASS *_PASS_* *_PW *_PWD *_PAT PAT *_PAT_*
    AUTH *_AUTH AUTH_* *_AUTH_* *AUTHORIZATION* *BEARER* *JWT* *COOKIE* *_SESSION *_SALT *_PSK
    *PRIVATE* *MNEMONIC* *WEBHOOK* *_DSN DSN *CONNECTION_STRING* *CONN_STR* *DATABASE_UR[IL]*
    *DB_UR[IL] *POSTGRES*_UR[IL] *MYSQL_UR[IL] *MONGO*_UR[IL] *REDIS_UR[IL] *AMQP_UR[IL]
    """,
    re.IGNORECASE,
)
_PUBLIC = VariableNames("""
    HOME USER LOGNAME USERNAME HOSTNAME HOST PWD OLDPWD SHELL SHLVL PATH MANPATH CDPATH IFS
    TMPDIR TMP TEMP TERM TERM_PROGRAM COLORTERM COLUMNS LINES DISPLAY LANG LANGUAGE LC_* TZ
    EDITOR VISUAL PAGER BROWSER OSTYPE MACHTYPE HOSTTYPE BASH BASH_VERSION BASH_VERSINFO
    BASH_SOURCE BASH_LINENO ZSH_VERSION ZSH_NAME CI NO_COLOR FORCE_COLOR DEBUG PORT
    XDG_* SSH_AUTH_SOCK VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV PYTHONPATH PYENV_ROOT
    NODE_ENV NODE_PATH NVM_DIR GOPATH GOROOT GOBIN GOOS GOARCH CARGO_HOME RUSTUP_HOME JAVA_HOME
    ANDROID_HOME GEM_HOME CLASSPATH LD_LIBRARY_PATH PKG_CONFIG_PATH CC CXX CFLAGS LDFLAGS
    RAILS_ENV KUBECONFIG AWS_PROFILE AWS_REGION AWS_DEFAULT_REGION CLAUDE_PROJECT_DIR
    TOKENIZERS_PARALLELISM GITHUB_WORKSPACE GITHUB_SHA GITHUB_REF
""")


def is_public(name: str) -> bool:
    """Return whether the variable is known to hold nothing secret."""
    return name in _PUBLIC


def looks_secret(name: str) -> bool:
    """Return whether the name suggests a secret. A name with an unknown part does."""
    return ANY_VARIABLE in name or (name in _SECRET and not is_public(name))


def revealing(command: Command, names: Collection[str]) -> Command:
    """Mark a command that gets or prints the inherited values of these variables.

    A secret name adds `secret_access`. Any other that is not public withholds pre-approval.
    """
    if not names:
        return command
    classes = set(command.classes)
    unknown = set(command.unknown_options)
    for name in names:
        if looks_secret(name):
            classes.add("secret_access")
        elif not is_public(name):
            unknown.add(f"${name}")
    return replace(
        command,
        options=(*command.options, _EVERY_VARIABLE) if ANY_VARIABLE in names else command.options,
        classes=tuple(sorted(classes)),
        unknown_options=tuple(sorted(unknown)),
    )
