"""Everything that shows a report: the /check page, the JSON API, the replay and the terminal."""
