"""Settings for using the sheets with plain nbgrader."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "neural-networks"
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.ignore = [".ipynb_checkpoints", "__pycache__", "feedback", "*.pyc"]
c.CourseDirectory.ignore += ["*_tasks.py", "*_answers.py", "*.po"]  # or students would get them
c.Execute.timeout = 60
c.OverwriteCells.add_missing_cells = True
