FROM python:3.11-slim

# PyPI's torch for Linux is a CUDA build of several GB, so the CPU build goes in first and alone.
RUN pip install --no-cache-dir --no-deps --index-url https://download.pytorch.org/whl/cpu torch==2.13.0
RUN apt-get update && apt-get install --yes --no-install-recommends redis-server && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml hatch_build.py README.md LICENSE /src/
COPY orders /src/orders
COPY supportbot /src/supportbot
RUN pip install --no-cache-dir /src && rm -r /src

RUN useradd --system --create-home --home-dir /data supportbot
USER supportbot
WORKDIR /data
# The shop and the models outlive the container here.
VOLUME /data
ENV SUPPORTBOT_DATA_DIR=/data/shop PYTHONUNBUFFERED=1

EXPOSE 8000
ENTRYPOINT ["supportbot"]
CMD ["serve", "--host", "0.0.0.0"]
