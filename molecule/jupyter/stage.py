from lab import containers
from lab.training import engine_images


def stage(lab, wanted):
    containers.publish(lab)
    podman = engine_images.podman_node(engine_images.jupyter_image(), engine_images.JUPYTER_IMAGE)
    lab.fleet({name: options | podman for name, options in wanted.items()})
