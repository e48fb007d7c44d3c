FROM python:3.13-slim

# curl is for the health checks.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/*

# "[deep]" adds PyTorch and the deep model. It comes first, so that an upgrade finds it in the cache.
# pip would fetch PyTorch with gigabytes of CUDA; uv can ask for the CPU build.
ARG EXTRAS=""
ARG TORCH_BACKEND=cpu
COPY requirements-deep.txt /source/
RUN if [ -n "$EXTRAS" ]; then \
        pip install --no-cache-dir uv==0.14.0 \
        && uv pip install --system --no-cache --compile-bytecode --torch-backend="$TORCH_BACKEND" \
            --requirement /source/requirements-deep.txt; \
    fi

COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt "/source${EXTRAS}"

# The home is the data volume, so compiled kernels and downloaded weights outlast a container.
RUN useradd --create-home --home-dir /data intricacy
USER intricacy
WORKDIR /data
ENV INTRICACY_DATA_DIR=/data
