FROM python:3.13-slim AS build
WORKDIR /source
COPY scripts/uv.lock ./
RUN pip install --no-cache-dir --require-hashes -r uv.lock && uv venv /opt/tercet
ENV VIRTUAL_ENV=/opt/tercet UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
# As a constraint, the lock gives versions and hashes without adding the development tools.
COPY pyproject.toml requirements.lock ./
RUN uv pip install --require-hashes -r pyproject.toml -c requirements.lock \
    --extra bedrock --extra vertex --extra openai --extra mcp --extra gitlab --extra languages
COPY . .
RUN uv build --wheel && uv pip install --no-deps dist/*.whl

FROM python:3.13-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /var/lib/tercet tercet
COPY --from=build /opt/tercet /opt/tercet
ENV PATH=/opt/tercet/bin:$PATH TERCET_HOME=/var/lib/tercet TERCET_LISTEN=0.0.0.0:8420
USER 10001
WORKDIR /var/lib/tercet
VOLUME /var/lib/tercet
EXPOSE 8420
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8420); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["tini", "--", "tercet"]
CMD ["serve"]
