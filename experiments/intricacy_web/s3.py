"""A bucket as the storage. It takes the rights to get, put and delete objects, and no others."""

import os
from typing import Any

from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import ClientError
from storages.backends.s3 import S3Storage

CLIENT = Config(
    # By default boto waits a minute for each of five tries.
    connect_timeout=3,
    read_timeout=10,
    retries={"mode": "standard", "total_max_attempts": 2},
    max_pool_connections=32,
    # Several services refuse the checksums that boto would add to every request.
    request_checksum_calculation=os.environ.get(
        "AWS_REQUEST_CHECKSUM_CALCULATION", "when_required"
    ),
    response_checksum_validation=os.environ.get(
        "AWS_RESPONSE_CHECKSUM_VALIDATION", "when_required"
    ),
)


class Bucket(S3Storage):  # type: ignore[misc]
    """boto3 reads the keys, the region and AWS_ENDPOINT_URL from the environment."""

    client_config = CLIENT
    transfer_config = TransferConfig(use_threads=False, num_download_attempts=2)
    file_overwrite = True  # names are random, so none is looked up before it is used

    def exists(self, name: str) -> bool:
        # The inherited one sets up a client for each thread, and the server has one per request.
        try:
            self._open(name)
        except FileNotFoundError:
            return False
        return True

    def _open(self, name: str, mode: str = "rb") -> Any:
        try:
            return super()._open(name, mode)
        except ClientError as error:
            # Whoever may not list the bucket is told 403 for a file that is not there. If the keys
            # are what is wrong, the participant key is missing too, which marks an outage.
            if error.response["ResponseMetadata"]["HTTPStatusCode"] == 403:
                raise FileNotFoundError(f"{name} is missing, or may not be read.") from error
            raise
