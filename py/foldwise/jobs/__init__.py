"""Each job joins the layers below into a report, and runs unchanged on every host."""
