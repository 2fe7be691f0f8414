"""The routes. Each passes a request on to a part of the workbench, and none takes a path."""
