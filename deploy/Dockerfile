# Built from the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim-bookworm
ENV PIP_NO_CACHE_DIR=1 PORTAL_DATA_DIR=/data
WORKDIR /source
COPY requirements.txt ./
# PyPI's torch for Linux brings several gigabytes of CUDA libraries.
RUN pip install --index-url https://download.pytorch.org/whl/cpu "$(grep '^torch==' requirements.txt)" \
    && pip install -r requirements.txt
COPY . ./
RUN pip install . && useradd --system portal && install -d -o portal -m 700 /data
USER portal
WORKDIR /data
VOLUME /data
ENTRYPOINT ["opinion-portal"]
CMD ["serve", "--host", "0.0.0.0"]
