import gc


def keep_what_is_loaded() -> None:
    """Take it out of the collector's sight, so that full collections are quick."""
    gc.freeze()
    gc.collect()  # or it would still wait for garbage in proportion to all that was frozen
