# For a machine that cannot confine student code. `autograder grade` prints the commands to use.
FROM python:3.11-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/*

COPY . /root/autograder
RUN pip install --no-cache-dir --constraint /root/autograder/constraints.txt "/root/autograder[dask]"

# Without Landlock, student code runs as another user. It must not enter the bundled course, or
# the folders under which yours are mounted.
RUN mkdir -p /Users /Volumes /private /data \
    && chmod 700 /root /home /mnt /media /srv /Users /Volumes /private /data \
        /usr/local/lib/python3.11/site-packages/autograder/bundled

WORKDIR /root
ENTRYPOINT ["autograder"]
