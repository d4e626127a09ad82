"""What is counted in a passage. Each feature is computed once for a batch, whichever signals use it."""
