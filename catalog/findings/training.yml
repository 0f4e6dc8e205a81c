---
# Environments with TensorFlow, PyTorch and JAX; Open MPI, Horovod and Jupyter.
framework-on-cpu:
  title: The framework finds no GPU
  severity: error
  cause: A library is missing, the wheel has no CUDA support or the GPU is hidden. A job then runs on the CPU, and exits 0.
  fix: >-
    Check CUDA_VISIBLE_DEVICES. Give TensorFlow the CUDA and cuDNN that it was built for, with an entry in
    gpufleet_environments; see docs/idle-gpu.md.
  repaired_by: [tensorflow]
framework-cpu-build:
  title: The installed build can use no GPU
  severity: error
  cause: It is a build without CUDA, such as plain jax, or JAX's CUDA plugin is of another version than its jaxlib.
  fix: Install a build with CUDA. The finding gives the command.
  repaired_by: [pytorch, jax]
framework-driver-too-old:
  title: The driver is too old for the framework's CUDA
  severity: error
  cause: A build for CUDA 13 needs driver 580, and one for CUDA 12 needs 525. PyTorch's usual wheel has CUDA 13 since 2.11.
  fix: Upgrade the driver, or install a build for an older CUDA. The finding gives the command.
  repaired_by: [tensorflow, pytorch, jax]
framework-library-shadowed:
  title: Another CUDA library is loaded in place of the framework's own
  severity: error
  cause: LD_LIBRARY_PATH or LD_PRELOAD leads to a library with the name of one that the wheels bring.
  fix: Take the files that are listed out of LD_LIBRARY_PATH and LD_PRELOAD.
driver-change-breaks:
  title: The planned driver breaks an environment
  severity: warning
  cause: The environment's build needs a newer driver than the one that is asked for. For one of gpufleet's own, upgrade stops.
  fix: Keep the newer driver, or first install a build for an older CUDA.
  of_the_plan: true
driver-change-mends:
  title: The planned driver mends an environment
  severity: info
  cause: The environment's build needs a newer driver than the node has, and the planned one is new enough.
  fix: Nothing.
  of_the_plan: true
pytorch-all-reduce-failed:
  title: PyTorch's all-reduce failed
  severity: error
  cause: The ranks could not reach each other, NCCL reported an error, or a sum was wrong. Both nodes of a pair are named.
  fix: >-
    Open TCP between the nodes, and set pytorch_interface to the one that connects them. If they are not meant to train
    together, set pytorch_across_nodes to false.
framework-library-missing:
  title: The framework cannot load a CUDA library
  severity: error
  cause: The library is missing, of another version, or off the loader's path.
  fix: Install the version that the wheel was built for and activate the environment. Never link one major version to another.
framework-gpu-not-covered:
  title: The build does not cover the GPU
  severity: error
  cause: A wheel holds kernels for a list of compute capabilities, and PTX for later ones only.
  fix: Choose another release. For a TensorFlow that is compiled, add to tensorflow_wheel_compute_capabilities.
  repaired_by: [tensorflow, pytorch, jax]
framework-incompatible:
  title: The versions of an environment do not fit together
  severity: error
  cause: Each release of a framework works with certain releases of Python, glibc, CUDA, cuDNN and Horovod.
  fix: Give only the name and the framework in the entry of gpufleet_environments, and the rest is chosen to fit.
framework-untested:
  title: A combination that should work but that its makers did not test
  severity: info
  cause: The libraries have the names that TensorFlow asks for, but are not the releases that it was built with.
  fix: Nothing, if the proofs pass.
framework-gpu-idle:
  title: The GPU stays idle under load
  severity: error
  cause: The load test could not keep the GPU more than 70% busy.
  fix: Look for a busy CPU or another user of the GPU; see docs/idle-gpu.md.
framework-check-failed:
  title: The framework failed or hung
  severity: error
  cause: The check ended with an error that has no finding of its own. Compiling PTX for a newer GPU can take many minutes.
  fix: Mend what the evidence shows, or raise tensorflow_wheel_check_timeout, pytorch_check_timeout or jax_check_timeout.
tensorflow-build-inputs:
  title: TensorFlow cannot be built from these inputs
  severity: error
  cause: The image, Python, setuptools, Bazel, CUDA or the sources' layout is not what this release needs.
  fix: Correct the tensorflow_wheel variable that the evidence points to. The long compile has not started.
tensorflow-build-failed:
  title: TensorFlow's compile failed
  severity: error
  cause: A compiler reported an error, or was killed for want of memory.
  fix: Mend the first error; after a kill, raise tensorflow_wheel_memory_per_job_mib. The next run reuses Bazel's cache.
python-dependency-drift:
  title: A Python package is too new for the framework
  severity: error
  cause: Older releases break on protobuf 4 and on newer numpy, and do not all say so to pip.
  fix: Install the older package, and correct the environment's packages in gpufleet_environments.
  blocks: []
environment-build-failed:
  title: The environment could not be made
  severity: error
  cause: conda or pip could not reach its index, or found no packages that fit.
  fix: Check the environment's packages, gpufleet_proxy, gpufleet_conda_mirror, gpufleet_pip_mirror and pytorch_index_url.
installation-not-ours:
  title: Something that gpufleet did not make is in the way
  severity: error
  cause: An environment or an Open MPI that someone made by hand is never replaced.
  fix: Move it away, then run again.
openmpi-build-failed:
  title: Open MPI could not be built
  severity: error
  cause: Its configure or make failed, or the result cannot start a rank.
  fix: Mend the first error; openmpi_configure_flags is the usual cause.
horovod-build-inputs:
  title: Horovod cannot be built from these inputs
  severity: error
  cause: TensorFlow does not import, a header of MPI or NCCL is missing, or CMake or gcc does not fit.
  fix: Mend the first error. horovod_compiler and horovod_build_variables choose other tools.
horovod-not-loadable:
  title: Horovod is installed but does not load
  severity: error
  cause: It was built for another TensorFlow, or without a framework, MPI or NCCL.
  fix: Rebuild it against the installed TensorFlow, without pip's cache. site.yml does that for its own environments.
  repaired_by: [horovod]
  blocks: []
horovod-check-failed:
  title: The all-reduce failed
  severity: error
  cause: A rank ended with an error, got a wrong sum, or was too slow to start.
  fix: Mend what the evidence shows, or raise horovod_timeout.
mpi-remote-launch:
  title: mpirun cannot start ranks on another node
  severity: error
  cause: SSH asks a question, or the other node has no Open MPI at the same prefix or on SSH's PATH.
  fix: Give all nodes the same openmpi variables, and set horovod_ssh_trust or arrange SSH keys for horovod_user.
mpi-wrong-interface:
  title: Ranks use a network that does not connect them
  severity: error
  cause: MPI or NCCL chose an interface such as docker0, a firewall drops their ports, or nodes share a host name.
  fix: Set openmpi_interface to the one that connects the nodes, and open TCP between them.
nccl-acs:
  title: PCIe access control is between the GPUs
  severity: warning
  cause: With ACS and an IOMMU, traffic from GPU to GPU is redirected, and the first all-reduce may never return.
  fix: >-
    Confirm it with NCCL_P2P_DISABLE=1. Then boot with iommu=pt, or turn ACS off in the firmware, which weakens the
    isolation of devices.
build-memory:
  title: Too little memory for the build
  severity: error
  cause: Compiling TensorFlow's CUDA kernels takes several GiB for each job.
  fix: Name a larger host in tensorflow_wheel_build_host; it needs no GPU.
build-failed-elsewhere:
  title: The build that this node waited for failed
  severity: error
  cause: One node builds for all, and the others do not repeat its failure.
  fix: See the findings of the node that is named.
build-interrupted:
  title: A build was killed
  severity: error
  cause: The host rebooted or ran out of memory, or someone ended the build.
  fix: Run again. TensorFlow's build continues from Bazel's cache.
build-still-running:
  title: A build has not ended yet
  severity: error
  cause: The run stopped waiting after build_once_timeout_minutes. The build goes on.
  fix: Run again later, which attaches to it.
build-not-in-bundle:
  title: An environment has not been built for the bundle
  severity: error
  cause: A bundle carries environments ready made, from the controller's gpufleet_build_cache.
  fix: Run site.yml with the same settings on one connected node of the same platform and GPUs, then make the bundle.
jupyter-ready:
  title: Jupyter is running
  severity: info
  cause: It listens on the node's loopback, so it is reached through an SSH tunnel.
  fix: Open the tunnel that the finding gives.
jupyter-exposed:
  title: Jupyter listens beyond loopback
  severity: warning
  cause: The token crosses the network in clear text, and whoever has it can run code on the node's GPUs.
  fix: Leave jupyter_address unset and use an SSH tunnel.
jupyter-restart-needed:
  title: Jupyter needs a restart for its new settings
  severity: warning
  cause: A restart ends the running kernels.
  fix: Run once with jupyter_allow_restart set to true.
jupyter-failed:
  title: Jupyter does not serve
  severity: error
  cause: Its port is taken, its container ends, or it does not ask for the token.
  fix: Mend what the evidence shows; journalctl -u gpufleet-jupyter has the whole log.
mpi-peers-partial:
  title: A node has not met all of its peers
  severity: warning
  cause: Under --limit a new node learns only the addresses and keys of the nodes in its run.
  fix: Run site with --tags horovod on all of the nodes.
