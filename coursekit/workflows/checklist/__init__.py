"""The checklist for feature selection, run on any table.

``run.py`` calls the stages in turn: ``read``, ``inspect``, ``compare``, ``recommend``, ``report``.
"""
