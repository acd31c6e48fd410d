"""What the page asks for that is no job. It calls each function as "module.function"."""
