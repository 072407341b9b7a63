"""A project's steps, described for people: to browse, search and export."""
