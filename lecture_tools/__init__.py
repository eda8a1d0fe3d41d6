"""The `lecture-lib` command: workspaces, editions and grading. No notebook imports this."""
