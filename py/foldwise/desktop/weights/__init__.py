"""Where weights come from on the desktop: the hub, the bundled checkpoints or a file of the user's."""
