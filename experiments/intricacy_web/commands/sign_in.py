from typing import Annotated

import typer

from intricacy_web.commands import options


def sign_in(
    user: Annotated[
        str | None, typer.Argument(help="Whose link it is. Without a name: the administrator's.")
    ] = None,
    port: options.Port = options.DEFAULT_PORT,
    data_dir: options.DataDir = options.DEFAULT_DATA_DIR,
) -> None:
    """Print a one-time link that signs a researcher in to a running server."""
    options.start_django(data_dir)
    from intricacy_web.operations.accounts import account_named, administrator, sign_in_help
    from intricacy_web.operations.schema import require_database
    from intricacy_web.operations.web_server import WebServer

    require_database()
    account, password = administrator() if user is None else (account_named(user), None)
    print(sign_in_help(WebServer(options.DEFAULT_HOST, port).url, account, password))
