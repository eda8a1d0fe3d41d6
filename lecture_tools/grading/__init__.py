"""Grade a class. `classwork` is the command, and goes through four stages.

What was handed in    archives, submissions, students, handed_in, intake
Marking one notebook  marking draws and judges here; runner watches agent, inside the sandbox
What is kept          gradebook, record, overrides
What is written       scores, reports; for Moodle, worksheet and upload
"""
