"""A node that people have used for years, and what must still be true of it after any playbook."""

import time

from lab import containers

DRIVER, SITES_CUDA = "580.178.04", "11.3.1"
UNITS = "/etc/systemd/system"
PERSISTENCE = """[Service]
Type=forking
ExecStart=/usr/bin/nvidia-persistenced
[Install]
WantedBy=multi-user.target
"""
QUEUE = "[Unit]\nRequires=nvidia-persistenced.service\n[Service]\nExecStart=/bin/sleep 86400\n"
# It prints enough to fill a pipe that nobody reads, and counts its steps in a file.
JOB = """import time
for _step in range(9000):
    print("x" * 4000, flush=True)
    open("/w/steps", "a").write(".")
    time.sleep(0.2)
"""
SET_UP = f"""set -e
useradd -m alice
mkdir -p /scratch/alice /scratch/downloads /scratch/stage /scratch/datasets
for folder in alice downloads stage; do echo precious >/scratch/$folder/checkpoint; done
mount -t tmpfs none /scratch/datasets && echo precious >/scratch/datasets/set
ln -s /scratch /var/cache/gpufleet
install -d -o alice /opt/cuda-dev /opt/cuda-dev/bin
printf '#!/bin/sh\\nid -u >/scratch/alice/ran-as\\n' >/opt/cuda-dev/bin/nvcc
chown alice /opt/cuda-dev/bin/nvcc && chmod 755 /opt/cuda-dev/bin/nvcc
printf '#!/bin/sh\\necho the site MPI\\n' >/usr/local/bin/mpirun && chmod 755 /usr/local/bin/mpirun
ln -s /dev/null /etc/modprobe.d/gpufleet-nouveau.conf
systemctl mask gpufleet-nvidia-devices
systemctl enable --now nvidia-persistenced
systemctl start queue
modprobe nvidia-peermem
nvidia-smi -pl 400 && nvidia-smi -i 0 -ac 2619,1410
nvidia-smi -i 1 -mig 1 && nvidia-smi mig -i 1 -cgi 19:6,9:0 -C
docker load -qi /root/image.tar
docker run -d --name dev -v /root:/w {containers.PROOF_IMAGE} sleep 86400
setsid docker exec dev python3 /w/train.py </dev/null >/root/log 2>&1 &
"""
# All that is the site's and is no plain file of the system's folders.
STATE = """systemctl is-active nvidia-persistenced queue docker; systemctl show -p MainPID docker
stat -c '%F %N' /dev/null /var/cache/gpufleet /usr/local/cuda; ls /sys/module/nvidia/holders | grep peermem
cat /scratch/*/checkpoint /scratch/datasets/set; ls /scratch/alice; mpirun
nvidia-smi --query-gpu=power.limit,clocks.applications.graphics,mig.mode.current --format=csv
nvidia-smi mig -i 1 -lgi | sort
"""


def start(lab, name="lived-in"):
    containers.publish(lab)
    files = {
        f"{UNITS}/nvidia-persistenced.service": PERSISTENCE,
        f"{UNITS}/queue.service": QUEUE,
        "/root/train.py": JOB,
    }
    options = containers.node_options("docker", files=files)
    node = lab.node(name, **(options | {"gpus": ["H100"] * 2, "driver": DRIVER, "cuda": SITES_CUDA}))
    node.write("/root/image.tar", containers.proof_archive())
    node.run(SET_UP)
    node.wait_for("test -s /root/steps")
    return node


def state(node):
    return node.run(STATE, check=False).stdout


def job_advances(node):
    before = node.read("/root/steps")
    time.sleep(1)
    return node.read("/root/steps") != before
