"""Settings, store, file readers, API, pages and client."""
