from intricacy_web.commands import options


def new_participant_key(data_dir: options.DataDir = options.DEFAULT_DATA_DIR) -> None:
    """Go on after the participant key is lost for good. Stop the server and the workers first."""
    options.start_django(data_dir, alone=True)
    from intricacy_web.operations import key_check, occupancy, schema

    schema.require_database()
    with occupancy.alone():
        schema.migrate()
        erased = key_check.replace_key()
    print(
        "The database has a new participant key. Every stored ID is still refused a second visit."
    )
    if erased:
        print(f"IDs erased by a withdrawal or a screening, which could take part again: {erased:,}")
