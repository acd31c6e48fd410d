def fields(value, path=""):
    """The path of every field, with all the items of a list taken as one."""
    if isinstance(value, list):
        return {each for item in value for each in fields(item, path)} | {path}
    if isinstance(value, dict):
        return {each for name, item in value.items() for each in fields(item, f"{path}/{name}")} | {path}
    return {path}
