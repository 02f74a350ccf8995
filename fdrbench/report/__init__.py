"""Every chart, table, sentence and page."""
