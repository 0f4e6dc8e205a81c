---
argument_specs:
  main:
    short_description: Serve TensorFlow's GPU image with Jupyter, on loopback and behind a token
    description:
      - Needs an engine that can use the GPUs. The report gives the command for the SSH tunnel.
    examples: |
      - name: Serve Jupyter on loopback
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.jupyter
    options:
      jupyter_image:
        description: An image with TensorFlow and C(jupyter notebook).
        type: str
        default: docker.io/tensorflow/tensorflow:2.17.0-gpu-jupyter
      jupyter_gpus:
        description: Indexes or UUIDs of the GPUs that the notebooks get. Empty means all.
        type: list
        elements: raw
        default: []
      jupyter_notebooks:
        description: The folder on the node that holds the notebooks. C(uninstall) keeps it.
        type: str
        default: /srv/notebooks
      jupyter_address:
        description: The node's IPv4 address to listen on.
        type: str
        default: 127.0.0.1
      jupyter_port:
        description: The port on the node.
        type: int
        default: 8888
      jupyter_token:
        description: At least 16 characters. By default each node makes its own, in C(/etc/gpufleet/jupyter/token).
        type: str
      jupyter_ssh_keys:
        description: Public keys that may log in to the container as root. With none, it runs no SSH server.
        type: list
        elements: str
        default: []
      jupyter_ssh_port:
        description: The port on the node for SSH into the container.
        type: int
        default: 2222
      jupyter_allow_restart:
        description: Restart a running server whose settings have changed, which ends its kernels.
        type: bool
        default: false
