from intricacy_web.commands import options


def sign_in(
    port: options.Port = options.DEFAULT_PORT, data_dir: options.DataDir = options.DEFAULT_DATA_DIR
) -> None:
    """Print a one-time link that signs in to a running server as its administrator."""
    options.start_django(data_dir)
    from intricacy_web.operations.accounts import administrator, sign_in_help
    from intricacy_web.operations.schema import require_database
    from intricacy_web.operations.web_server import WebServer

    require_database()
    print(sign_in_help(WebServer(options.DEFAULT_HOST, port).url, *administrator()))
