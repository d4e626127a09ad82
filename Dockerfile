FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/quillprint && /opt/quillprint/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.13-slim
RUN useradd --create-home --uid 10001 quillprint
COPY --from=build /opt/quillprint /opt/quillprint
USER quillprint
WORKDIR /home/quillprint
ENV PATH=/opt/quillprint/bin:$PATH \
    NUMBA_CACHE_DIR=/home/quillprint/compiled \
    QUILLPRINT_HOST=0.0.0.0
# Compiles the engine now, so that no job waits for it.
RUN python -c "from quillprint.models import engine; engine.warm_up()"
EXPOSE 8000
CMD ["quillprint", "web"]
