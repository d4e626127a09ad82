"""The Celery workers that run jobs, and their cache of trained models."""
