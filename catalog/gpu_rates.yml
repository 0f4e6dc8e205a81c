---
# Peak rates by PCI id, from the data sheets' figures in stas00/ml-engineering. Acceptance takes a share of each
# as its floor. tensor_tflops is dense bfloat16. Blackwell has none: its peak needs instructions that the burn-in lacks.
# nccl_node_gb_s is what eight such GPUs on NVSwitches reached there with messages of 1 GiB or more.
gpu_rates:
  "10de:20b2": {tensor_tflops: 312, arithmetic_gflops: 19500, memory_gb_s: 2000, nccl_node_gb_s: 235}
  "10de:20b0": {tensor_tflops: 312, arithmetic_gflops: 19500}
  "10de:20b5": {tensor_tflops: 312, arithmetic_gflops: 19500, memory_gb_s: 1940}
  "10de:2330": {tensor_tflops: 989, arithmetic_gflops: 67000, memory_gb_s: 3350, nccl_node_gb_s: 480}
  "10de:2331": {tensor_tflops: 756, arithmetic_gflops: 51000, memory_gb_s: 2000}
  "10de:2335": {tensor_tflops: 989, arithmetic_gflops: 67000, memory_gb_s: 4800, nccl_node_gb_s: 464}
  "10de:2342": {tensor_tflops: 989, arithmetic_gflops: 67000, memory_gb_s: 4000}
  "10de:2348": {tensor_tflops: 989, arithmetic_gflops: 67000, memory_gb_s: 4800}
  "10de:26b9": {tensor_tflops: 362, arithmetic_gflops: 91600, memory_gb_s: 864}
  "10de:2901": {arithmetic_gflops: 80000, memory_gb_s: 8000, nccl_node_gb_s: 723}
  "10de:2941": {arithmetic_gflops: 80000, memory_gb_s: 8000}
  "10de:3182": {arithmetic_gflops: 80000, memory_gb_s: 8000}
