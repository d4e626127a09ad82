"""The SQL store, which is the truth about corpora, jobs, results and tokens."""
