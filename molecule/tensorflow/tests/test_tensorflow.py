"""The role tensorflow_wheel alone. Its build from source has a scenario under tests/scenarios/full."""

RUN = "/opt/gpufleet/envs/tf1/run"


def test_the_environment_imports_it(node):
    assert node.check_output(f"{RUN} python -c 'import tensorflow; print(tensorflow.__version__)'") == "1.15.5"


def test_only_its_activation_finds_its_cudnn(node):
    load = "python3 -c 'import ctypes; ctypes.CDLL(\"libcudnn.so.7\")'"
    assert node.run(f"{RUN} {load}").succeeded and node.run(load).failed
