---
# CUDA toolkits. docs/catalog.md describes the fields.
cuda_targets:
  "9.2": "3.0 3.2 3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2"
  "10.0": "3.0 3.2 3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5"
  "10.1": "3.0 3.2 3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5"
  "10.2": "3.0 3.2 3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5"
  "11.0": "3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0"
  "11.1": "3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6"
  "11.2": "3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6"
  "11.3": "3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6"
  "11.4": "3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7"
  "11.5": "3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7"
  "11.6": "3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7"
  "11.7": "3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7"
  "11.8": "3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.9 9.0"
  "12.0": "5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.9 9.0"
  "12.1": "5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.9 9.0"
  "12.2": "5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.9 9.0"
  "12.3": "5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.9 9.0"
  "12.4": "5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.9 9.0"
  "12.5": "5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.9 9.0"
  "12.6": "5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.9 9.0"
  "12.8": "5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.9 9.0 10.0 10.1 12.0"
  "12.9": "5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.9 9.0 10.0 10.1 10.3 12.0 12.1"
  "13.0": "7.5 8.0 8.6 8.7 8.8 8.9 9.0 10.0 10.3 11.0 12.0 12.1"
  "13.1": "7.5 8.0 8.6 8.7 8.8 8.9 9.0 10.0 10.3 11.0 12.0 12.1"
  "13.2": "7.5 8.0 8.6 8.7 8.8 8.9 9.0 10.0 10.3 11.0 12.0 12.1"
  "13.3": "7.5 8.0 8.6 8.7 8.8 8.9 9.0 10.0 10.3 11.0 12.0 12.1"
  "13.4": "7.5 8.0 8.6 8.7 8.8 8.9 9.0 10.0 10.3 10.7 11.0 12.0 12.1"
  "13.5": "7.5 8.0 8.6 8.7 8.8 8.9 9.0 10.0 10.3 10.7 11.0 12.0 12.1"

cuda:
  "9.2.88":
    min_driver: "396.26"
    max_gcc: 7
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.nvidia.com/compute/cuda/9.2/Prod/local_installers/cuda_9.2.88_396.26_linux
        sha256: 8d02cc2a82f35b456d447df463148ac4cc823891be8820948109ad6186f2667c
        trust: packager
  "9.2.148":
    min_driver: "396.37"
    max_gcc: 7
    max_glibc: "2.40"
  "10.0.130":
    min_driver: "410.48"
    max_gcc: 7
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.nvidia.com/compute/cuda/10.0/Prod/local_installers/cuda_10.0.130_410.48_linux
        sha256: 92351f0e4346694d0fcb4ea1539856c9eb82060c25654463bfd8574ec35ee39a
        trust: packager
  "10.1.105":
    min_driver: "418.39"
    max_gcc: 8
    max_glibc: "2.40"
  "10.1.243":
    min_driver: "418.39"
    max_gcc: 8
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/10.1/Prod/local_installers/cuda_10.1.243_418.87.00_linux.run
        sha256: e7c22dc21278eb1b82f34a60ad7640b41ad3943d929bebda3008b72536855d31
        trust: packager
  "10.2.89":
    min_driver: "440.33"
    max_gcc: 8
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/10.2/Prod/local_installers/cuda_10.2.89_440.33.01_linux.run
        sha256: 560d07fdcf4a46717f2242948cd4f92c5f9b6fc7eae10dd996614da913d5ca11
        trust: packager
  "11.0.2":
    min_driver: "450.51.05"
    min_driver_compatible: "450.51.05"
    max_gcc: 9
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.0.2/local_installers/cuda_11.0.2_450.51.05_linux.run
        sha256: 48247ada0e3f106051029ae8f70fbd0c238040f58b0880e55026374a959a69c1
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.0.2/local_installers/cuda_11.0.2_450.51.05_linux_sbsa.run
        sha256: 23851e30f7c47a1baad92891abde0adbc783de5962c7480b9725198ceacda4a0
        trust: packager
  "11.0.3":
    min_driver: "450.51.06"
    min_driver_compatible: "450.51.06"
    max_gcc: 9
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.0.3/local_installers/cuda_11.0.3_450.51.06_linux.run
        sha256: b079c4e408adf88c3f1ffb8418a97dc4227c37935676b4bf4ca0beec6c328cc0
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.0.3/local_installers/cuda_11.0.3_450.51.06_linux_sbsa.run
        sha256: 1e24f61f79c1043aa3d1d126ff6158daa03a62a51b5195a2ed5fbe75c3b718f3
        trust: packager
  "11.1.0":
    min_driver: "455.23"
    min_driver_compatible: "450.80.02"
    max_gcc: 10
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.1.0/local_installers/cuda_11.1.0_455.23.05_linux.run
        sha256: 858cbab091fde94556a249b9580fadff55a46eafbcb4d4a741d2dcd358ab94a5
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.1.0/local_installers/cuda_11.1.0_455.23.05_linux_sbsa.run
        sha256: 878cbd36c5897468ef28f02da50b2f546af0434a8a89d1c724a4d2013d6aa993
        trust: packager
  "11.1.1":
    min_driver: "455.32"
    min_driver_compatible: "450.80.02"
    max_gcc: 10
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.1.1/local_installers/cuda_11.1.1_455.32.00_linux.run
        sha256: 3eae6727086024925ebbcef3e9a45ad379d8490768fd00f9c2d8b6fd9cd8dd8f
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.1.1/local_installers/cuda_11.1.1_455.32.00_linux_sbsa.run
        sha256: 9ab1dbafba205c06bea8c88e38cdadb3038af19cb56e7b3ba734d3d7a84b8f02
        trust: packager
  "11.2.0":
    min_driver: "460.27.03"
    min_driver_compatible: "450.80.02"
    max_gcc: 10
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.2.0/local_installers/cuda_11.2.0_460.27.04_linux.run
        sha256: 9c50283241ac325d3085289ed9b9c170531369de41165ce271352d4a898cbdce
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.2.0/local_installers/cuda_11.2.0_460.27.04_linux_sbsa.run
        sha256: c11dc274660e9b47b0f25ca66861a7406246a7191f1b04d0710515fcac0fa6cd
        trust: packager
  "11.2.1":
    min_driver: "460.32.03"
    min_driver_compatible: "450.80.02"
    max_gcc: 10
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.2.1/local_installers/cuda_11.2.1_460.32.03_linux.run
        sha256: 1da98cb897cc5f58a7445a4a66ca4f6926867706cb3af58a669cdcd8dc3d17c8
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.2.1/local_installers/cuda_11.2.1_460.32.03_linux_sbsa.run
        sha256: 4b322fa6477d1a2cd2f2f526fa520c0f90bef2c264ef8435cb016bebb5456c5e
        trust: packager
  "11.2.2":
    min_driver: "460.32.03"
    min_driver_compatible: "450.80.02"
    max_gcc: 10
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.2.2/local_installers/cuda_11.2.2_460.32.03_linux.run
        sha256: 0a2e477224af7f6003b49edfd2bfee07667a8148fe3627cfd2765f6ad72fa19d
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.2.2/local_installers/cuda_11.2.2_460.32.03_linux_sbsa.run
        sha256: 2f915ad631331eebdafaabd971723a60290ae8bb090d771075b9e6a0b28cbae6
        trust: packager
  "11.3.0":
    min_driver: "465.19.01"
    min_driver_compatible: "450.80.02"
    max_gcc: 10
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.3.0/local_installers/cuda_11.3.0_465.19.01_linux.run
        sha256: 262da7f77db177b153a6b70b5812210f3f72f00eb608ab9cf2a4582328c4bf5c
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.3.0/local_installers/cuda_11.3.0_465.19.01_linux_sbsa.run
        sha256: f7b284cf055fcf18be9a9aa216e3c7968d3e011446eb0c7200a3353c223ce718
        trust: two-packagers
  "11.3.1":
    min_driver: "465.19.01"
    min_driver_compatible: "450.80.02"
    max_gcc: 10
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.3.1/local_installers/cuda_11.3.1_465.19.01_linux.run
        sha256: ad93ea98efced35855c58d3a0fc326377c60917cb3e8c017d3e6d88819bf2934
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.3.1/local_installers/cuda_11.3.1_465.19.01_linux_sbsa.run
        sha256: 39990d3da88b21289ac20850bc183f0b66275f32e1f562b551c05843bf506e4c
        trust: two-packagers
  "11.4.0":
    min_driver: "470.42.01"
    min_driver_compatible: "450.80.02"
    max_gcc: 10
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.4.0/local_installers/cuda_11.4.0_470.42.01_linux.run
        sha256: d219db30f7415a115a4ea22bdbb5984b0a18f7f891cad6074c5da45d223aaa4b
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.4.0/local_installers/cuda_11.4.0_470.42.01_linux_sbsa.run
        sha256: f0c8e80d98a601ddca031b6764459984366008c7d3847e7c7f99b36bd4438e3c
        trust: two-packagers
  "11.4.1":
    min_driver: "470.57.02"
    min_driver_compatible: "450.80.02"
    max_gcc: 11
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.4.1/local_installers/cuda_11.4.1_470.57.02_linux.run
        sha256: dd6c339a719989d2518f5d54eeac1ed707d0673f8664ba0c4d4b2af7c3ba0005
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.4.1/local_installers/cuda_11.4.1_470.57.02_linux_sbsa.run
        sha256: 8efa725a41dfd3c0c0f453c2dd535d149154102bf2b791718859417b4f84f922
        trust: two-packagers
  "11.4.2":
    min_driver: "470.57.02"
    min_driver_compatible: "450.80.02"
    max_gcc: 11
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.4.2/local_installers/cuda_11.4.2_470.57.02_linux.run
        sha256: bbd87ca0e913f837454a796367473513cddef555082e4d86ed9a38659cc81f0a
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.4.2/local_installers/cuda_11.4.2_470.57.02_linux_sbsa.run
        sha256: f2c4a52e06329606c8dfb7c5ea3f4cb4c0b28f9d3fdffeeb734fcc98daf580d8
        trust: two-packagers
  "11.4.3":
    min_driver: "470.82.01"
    min_driver_compatible: "450.80.02"
    max_gcc: 11
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.4.3/local_installers/cuda_11.4.3_470.82.01_linux.run
        sha256: 749183821ffc051e123f12ebdeb171b263d55b86f0dd7c8f23611db1802d6c37
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.4.3/local_installers/cuda_11.4.3_470.82.01_linux_sbsa.run
        sha256: e02db34a487ea3de3eec9db80efd09f12eb69d55aca686cecaeae96a9747b1d4
        trust: packager
  "11.4.4":
    min_driver: "470.82.01"
    min_driver_compatible: "450.80.02"
    max_gcc: 11
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.4.4/local_installers/cuda_11.4.4_470.82.01_linux.run
        sha256: 44545a7abb4b66dfc201dcad787b5e8352e5b7ddf3e3cc5b2e9177af419c25c8
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.4.4/local_installers/cuda_11.4.4_470.82.01_linux_sbsa.run
        sha256: c5c08531e48e8fdc2704fa1c1f7195f2c7edd2ee10a466d0e24d05b77d109435
        trust: packager
  "11.5.0":
    min_driver: "495.29.05"
    min_driver_compatible: "450.80.02"
    max_gcc: 11
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.5.0/local_installers/cuda_11.5.0_495.29.05_linux.run
        sha256: ae0a1693d9497cf3d81e6948943e3794636900db71c98d58eefdacaf7f1a1e4c
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.5.0/local_installers/cuda_11.5.0_495.29.05_linux_sbsa.run
        sha256: 6ea9d520cc956cc751a5ac54f4acc39109627f4e614dd0b1a82cc86f2aa7d8c4
        trust: two-packagers
  "11.5.1":
    min_driver: "495.29.05"
    min_driver_compatible: "450.80.02"
    max_gcc: 11
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.5.1/local_installers/cuda_11.5.1_495.29.05_linux.run
        sha256: 60bea2fc0fac95574015f865355afbf599422ec2c85554f5f052b292711a4bca
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.5.1/local_installers/cuda_11.5.1_495.29.05_linux_sbsa.run
        sha256: 73e1d0e97c7fa686efe7e00fb1e5f179372c4eec8e14d4f44ab58d5f6cf57f63
        trust: two-packagers
  "11.5.2":
    min_driver: "495.29.05"
    min_driver_compatible: "450.80.02"
    max_gcc: 11
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.5.2/local_installers/cuda_11.5.2_495.29.05_linux.run
        sha256: 74959abf02bcba526f0a3aae322c7641b25da040ccd6236d07038f81997b73a6
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.5.2/local_installers/cuda_11.5.2_495.29.05_linux_sbsa.run
        sha256: 31337c8bdc224fa1bd07bc4b6a745798392428118cc8ea0fa4446ee4ad47dd30
        trust: two-packagers
  "11.6.0":
    min_driver: "510.39.01"
    min_driver_compatible: "450.80.02"
    max_gcc: 11
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.6.0/local_installers/cuda_11.6.0_510.39.01_linux.run
        sha256: 1783da6d63970786040980b57fa3cb6420142159fc7d0e66f8f05c4905d98c83
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.6.0/local_installers/cuda_11.6.0_510.39.01_linux_sbsa.run
        sha256: 5898579f5e59b708520883cb161089f5e4f3426158d1e9f973c49d224085d1d2
        trust: two-packagers
  "11.6.1":
    min_driver: "510.47.03"
    min_driver_compatible: "450.80.02"
    max_gcc: 11
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.6.1/local_installers/cuda_11.6.1_510.47.03_linux.run
        sha256: ab219afce00b74200113269866fbff75ead037bcfc23551a8338c2684c984d7e
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.6.1/local_installers/cuda_11.6.1_510.47.03_linux_sbsa.run
        sha256: 80586b003d58030004d465f5331dc69ee26c95a29516fb2488ff10f034139cb2
        trust: packager
  "11.6.2":
    min_driver: "510.47.03"
    min_driver_compatible: "450.80.02"
    max_gcc: 11
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.6.2/local_installers/cuda_11.6.2_510.47.03_linux.run
        sha256: 99b7a73dcc52a52cef4c1fceb4a60c3015ac9b6404082c1677d9efdaba1d4593
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.6.2/local_installers/cuda_11.6.2_510.47.03_linux_sbsa.run
        sha256: b20c014c6bba36b13c50da167ad42e9bd1cea24f3b6297b495ea129c0889f36e
        trust: packager
  "11.7.0":
    min_driver: "515.43.04"
    min_driver_compatible: "450.80.02"
    max_gcc: 11
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.7.0/local_installers/cuda_11.7.0_515.43.04_linux.run
        sha256: 087fdfcbba1f79543b1f78e43a8dfdac5f6db242d042dde820e16dc185892f26
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.7.0/local_installers/cuda_11.7.0_515.43.04_linux_sbsa.run
        sha256: e777839a618ca9a3d5ad42ded43a1b6392af2321a7327635a4afcc986876a21b
        trust: two-packagers
  "11.7.1":
    min_driver: "515.48.07"
    min_driver_compatible: "450.80.02"
    max_gcc: 11
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.7.1/local_installers/cuda_11.7.1_515.65.01_linux.run
        sha256: 52286a29706549b7d0feeb0e7e3eca1b15287c436a69fa880ad385b1be3e04db
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.7.1/local_installers/cuda_11.7.1_515.65.01_linux_sbsa.run
        sha256: 1607b98c30cb8efa52b9c8f564ec92d26ee1922cb677740aafacce313e544ecd
        trust: packager
  "11.8.0":
    min_driver: "520.61.05"
    min_driver_compatible: "450.80.02"
    max_gcc: 11
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/11.8.0/local_installers/cuda_11.8.0_520.61.05_linux.run
        sha256: 9223c4af3aebe4a7bbed9abd9b163b03a1b34b855fbc2b4a0d1b706ac09a5a16
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/11.8.0/local_installers/cuda_11.8.0_520.61.05_linux_sbsa.run
        sha256: e6e9a8d31163c9776b5e313fd7590877c5684e1ecddee741154f95704d4ed27c
        trust: two-packagers
  "12.0.0":
    min_driver: "525.60.13"
    min_driver_compatible: "525.60.13"
    max_gcc: 12
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.0.0/local_installers/cuda_12.0.0_525.60.13_linux.run
        sha256: 905e9b9516900839fb76064719db752439f38b8cb730b49335d8bd53ddfad392
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.0.0/local_installers/cuda_12.0.0_525.60.13_linux_sbsa.run
        sha256: cd13e9c65d4c8f895a968706f46064d536be09f9706bce081cc864b7e4fa4544
        trust: two-packagers
  "12.0.1":
    min_driver: "525.85.12"
    min_driver_compatible: "525.60.13"
    max_gcc: 12
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.0.1/local_installers/cuda_12.0.1_525.85.12_linux.run
        sha256: 1b205a06272f1463f477276fdab903f3f666917c068e520738001e69c7a1875b
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.0.1/local_installers/cuda_12.0.1_525.85.12_linux_sbsa.run
        sha256: 835270a8db419b9dbaefc1bab8fe5caf6f2caf381975c4b0d35cc0718c26074a
        trust: packager
  "12.1.0":
    min_driver: "530.30.02"
    min_driver_compatible: "525.60.13"
    max_gcc: 12
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.1.0/local_installers/cuda_12.1.0_530.30.02_linux.run
        sha256: 68699036c12d71adb9ad2799dce2ff070270fab4488b90920b9756ab3f52c41c
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.1.0/local_installers/cuda_12.1.0_530.30.02_linux_sbsa.run
        sha256: 1d0dd884f5257c12471dc455dc1a4aee8d620191737c0b2e40f016d8adc9d009
        trust: two-packagers
  "12.1.1":
    min_driver: "530.30.02"
    min_driver_compatible: "525.60.13"
    max_gcc: 12
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.1.1/local_installers/cuda_12.1.1_530.30.02_linux.run
        sha256: d74022d41d80105319dfa21beea39b77a5b9919539c0487a05caaf2446d6a70e
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.1.1/local_installers/cuda_12.1.1_530.30.02_linux_sbsa.run
        sha256: 45ea4cd860f0a26d3db8ce032530f2ee0b55abdd587545213d395a73623b4278
        trust: two-packagers
  "12.2.0":
    min_driver: "535.54.03"
    min_driver_compatible: "525.60.13"
    max_gcc: 12
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.2.0/local_installers/cuda_12.2.0_535.54.03_linux.run
        sha256: ecf3d2afadcbac029f0f4505785810d52d006e4b87ba79ff3f984336a2bbf518
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.2.0/local_installers/cuda_12.2.0_535.54.03_linux_sbsa.run
        sha256: 9c90d79bb63952cd30f1f57f9f8fe11e7a8967bba6f824df45d3464b5d37e5d8
        trust: two-packagers
  "12.2.1":
    min_driver: "535.86.09"
    min_driver_compatible: "525.60.13"
    max_gcc: 12
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.2.1/local_installers/cuda_12.2.1_535.86.10_linux.run
        sha256: c51e814eaa756160a73289b1f35880cc38c18e1ddedc87f46f7ff0d1696bdb95
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.2.1/local_installers/cuda_12.2.1_535.86.10_linux_sbsa.run
        sha256: a9ae6bd02684c7acfb229484368bf2691d592767ce1aed10ae9aed92c81b9f09
        trust: packager
  "12.2.2":
    min_driver: "535.104.05"
    min_driver_compatible: "525.60.13"
    max_gcc: 12
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.2.2/local_installers/cuda_12.2.2_535.104.05_linux.run
        sha256: 2b39aae3e7618d9f59a3c8fa1f1bc61f29c0b0e0df75fb05076badb352952ef2
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.2.2/local_installers/cuda_12.2.2_535.104.05_linux_sbsa.run
        sha256: 4113a15e6b27a02638c72edeb5f89de4c9ea312febba12fc4cefff2edc882268
        trust: two-packagers
  "12.3.0":
    min_driver: "545.23.06"
    min_driver_compatible: "525.60.13"
    max_gcc: 12
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.3.0/local_installers/cuda_12.3.0_545.23.06_linux.run
        sha256: 7c13face3af64d6e1648d6e3101d31c8111e747143acb0077d973c1690820422
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.3.0/local_installers/cuda_12.3.0_545.23.06_linux_sbsa.run
        sha256: 9a8fb8acf46b88faf0d711bda3149e1706efbbae02fcb40ab72addfd0e9ce5df
        trust: two-packagers
  "12.3.1":
    min_driver: "545.23.08"
    min_driver_compatible: "525.60.13"
    max_gcc: 12
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.3.1/local_installers/cuda_12.3.1_545.23.08_linux.run
        sha256: b73d18ccd5ff85bbae32b425dfb82729612ede65b07a37cd5e2b574190614038
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.3.1/local_installers/cuda_12.3.1_545.23.08_linux_sbsa.run
        sha256: bce6bb8b293c33c3ed0c1b65120c70587cc29e1b94ea8679ebb14c32b3858b5e
        trust: packager
  "12.3.2":
    min_driver: "545.23.08"
    min_driver_compatible: "525.60.13"
    max_gcc: 12
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.3.2/local_installers/cuda_12.3.2_545.23.08_linux.run
        sha256: 24b2afc9f770d8cf43d6fa7adc2ebfd47c4084db01bdda1ce3ce0a4d493ba65b
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.3.2/local_installers/cuda_12.3.2_545.23.08_linux_sbsa.run
        sha256: 761b84e292b94c4d330f445d36326dfff90a418e909fb0baf3d6f03e24106d08
        trust: two-packagers
  "12.4.0":
    min_driver: "550.54.14"
    min_driver_compatible: "525.60.13"
    max_gcc: 13
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.4.0/local_installers/cuda_12.4.0_550.54.14_linux.run
        sha256: e6a842f4eca9490575cdb68b6b1bb78d47b95a897de48dee292c431892e57d17
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.4.0/local_installers/cuda_12.4.0_550.54.14_linux_sbsa.run
        sha256: b12bfe6c36d32ecf009a6efb0024325c5fc389fca1143f5f377ae2555936e803
        trust: two-packagers
  "12.4.1":
    min_driver: "550.54.15"
    min_driver_compatible: "525.60.13"
    max_gcc: 13
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.4.1/local_installers/cuda_12.4.1_550.54.15_linux.run
        sha256: 367d2299b3a4588ab487a6d27276ca5d9ead6e394904f18bccb9e12433b9c4fb
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.4.1/local_installers/cuda_12.4.1_550.54.15_linux_sbsa.run
        sha256: b0fbc77effa225498974625b6b08b3f6eff4a37e379f5b60f1d3827b215ad19b
        trust: packager
  "12.5.0":
    min_driver: "555.42.02"
    min_driver_compatible: "525.60.13"
    max_gcc: 13
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.5.0/local_installers/cuda_12.5.0_555.42.02_linux.run
        sha256: 90fcc7df48226434065ff12a4372136b40b9a4cbf0c8602bb763b745f22b7a99
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.5.0/local_installers/cuda_12.5.0_555.42.02_linux_sbsa.run
        sha256: e7b864c9ae27cef77cafc78614ec33cbb0a27606af9375deffa09c4269a07f04
        trust: two-packagers
  "12.5.1":
    min_driver: "555.42.06"
    min_driver_compatible: "525.60.13"
    max_gcc: 13
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.5.1/local_installers/cuda_12.5.1_555.42.06_linux.run
        sha256: b5e0a779e089c86610051141c4cf498beef431858ec63398107391727ecbdb04
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.5.1/local_installers/cuda_12.5.1_555.42.06_linux_sbsa.run
        sha256: 353e8abc52ca80adf05002b775c7b3a2d2feefcf1c25ae13f8757f9a11efba3e
        trust: packager
  "12.6.0":
    min_driver: "560.28.03"
    min_driver_compatible: "525.60.13"
    max_gcc: 13
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.6.0/local_installers/cuda_12.6.0_560.28.03_linux.run
        sha256: 31ab04394e69b14dd8656e2b44c2877db1a0e898dff8a7546a4c628438101b94
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.6.0/local_installers/cuda_12.6.0_560.28.03_linux_sbsa.run
        sha256: 398db7baca17d51ad5035c606714c96380c965fd1742478c743bc6bbb1d8f63c
        trust: two-packagers
  "12.6.1":
    min_driver: "560.35.03"
    min_driver_compatible: "525.60.13"
    max_gcc: 13
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.6.1/local_installers/cuda_12.6.1_560.35.03_linux.run
        sha256: 73acce7243519625f259509f5dcff6dc8fbd23dca53b852aa9ce382009e92e9d
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.6.1/local_installers/cuda_12.6.1_560.35.03_linux_sbsa.run
        sha256: b39ac88184798e8c313e6ced23dd128f13ab30c199b96bd9c0bee07dbdd31400
        trust: packager
  "12.6.2":
    min_driver: "560.35.03"
    min_driver_compatible: "525.60.13"
    max_gcc: 13
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.6.2/local_installers/cuda_12.6.2_560.35.03_linux.run
        sha256: 3729a89cb58f7ca6a46719cff110d6292aec7577585a8d71340f0dbac54fb237
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.6.2/local_installers/cuda_12.6.2_560.35.03_linux_sbsa.run
        sha256: 2249408848b705c18b9eadfb5161b52e4e36fcc5753647329cce93db141e5466
        trust: packager
  "12.6.3":
    min_driver: "560.35.05"
    min_driver_compatible: "525.60.13"
    max_gcc: 13
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.6.3/local_installers/cuda_12.6.3_560.35.05_linux.run
        sha256: 81d60e48044796d7883aa8a049afe6501b843f2c45639b3703b2378de30d55d3
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.6.3/local_installers/cuda_12.6.3_560.35.05_linux_sbsa.run
        sha256: 213ea63a6357020978a8b0a79a8c9d12a2a5941afa1cdc69d5a3f933fa8bed04
        trust: packager
  "12.8.0":
    min_driver: "570.26"
    min_driver_compatible: "525.60.13"
    min_glibc: "2.27"
    max_gcc: 14
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.8.0/local_installers/cuda_12.8.0_570.86.10_linux.run
        sha256: 610867dcd6d94c4e36c4924f1d01b9db28ec08164e8af6c764f21b84200695f8
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.8.0/local_installers/cuda_12.8.0_570.86.10_linux_sbsa.run
        sha256: 5bc211f00c4f544da6e3fc3a549b3eb0a7e038439f5f3de71caa688f2f6b132c
        trust: two-packagers
  "12.8.1":
    min_driver: "570.124.06"
    min_driver_compatible: "525.60.13"
    min_glibc: "2.27"
    max_gcc: 14
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.8.1/local_installers/cuda_12.8.1_570.124.06_linux.run
        sha256: 228f6bcaf5b7618d032939f431914fc92d0e5ed39ebe37098a24502f26a19797
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.8.1/local_installers/cuda_12.8.1_570.124.06_linux_sbsa.run
        sha256: 353cbab1b57282a1001071796efd95c1e40ec27a3375e854d12637eaa1c6107c
        trust: packager
  "12.8.2":
    min_driver: "570.211.01"
    min_driver_compatible: "525.60.13"
    min_glibc: "2.27"
    max_gcc: 14
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.8.2/local_installers/cuda_12.8.2_570.211.01_linux.run
  "12.9.0":
    min_driver: "575.51.03"
    min_driver_compatible: "525.60.13"
    min_glibc: "2.27"
    max_gcc: 14
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.9.0/local_installers/cuda_12.9.0_575.51.03_linux.run
        sha256: bbce2b760fe2096ca1c86f729e03bf377c1519add7b2755ecc4e9b0a9e07ee43
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.9.0/local_installers/cuda_12.9.0_575.51.03_linux_sbsa.run
        sha256: f3b7ae71f95d11de0a03ccfa1c0aff7be336d2199b50b1a15b03695fd15a6409
        trust: two-packagers
  "12.9.1":
    min_driver: "575.57.08"
    min_driver_compatible: "525.60.13"
    min_glibc: "2.27"
    max_gcc: 14
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.9.1/local_installers/cuda_12.9.1_575.57.08_linux.run
        sha256: 0f6d806ddd87230d2adbe8a6006a9d20144fdbda9de2d6acc677daa5d036417a
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.9.1/local_installers/cuda_12.9.1_575.57.08_linux_sbsa.run
        sha256: 64f47ab791a76b6889702425e0755385f5fa216c5a9f061875c7deed5f08cdb6
        trust: two-packagers
  "12.9.2":
    min_driver: "575.57.08"
    min_driver_compatible: "525.60.13"
    min_glibc: "2.27"
    max_gcc: 14
    max_glibc: "2.40"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/12.9.2/local_installers/cuda_12.9.2_575.57.08_linux.run
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/12.9.2/local_installers/cuda_12.9.2_575.57.08_linux_sbsa.run
  "13.0.0":
    min_driver: "580.65.06"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 15
    max_glibc: "2.41"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.0.0/local_installers/cuda_13.0.0_580.65.06_linux.run
        sha256: c64969f35ad99bf3f9e8acb8e3d22355150c6ca07acc16a853778600a9b65ba6
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/13.0.0/local_installers/cuda_13.0.0_580.65.06_linux_sbsa.run
        sha256: d956c956d0aef7270f26e6d8a9dbb2aeb3bd0d2214195c0e0e230a4cd37ff3d2
        trust: two-packagers
  "13.0.1":
    min_driver: "580.82.07"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 15
    max_glibc: "2.41"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.0.1/local_installers/cuda_13.0.1_580.82.07_linux.run
        sha256: 4c7ac59d1f41d67be27d140a4622801738ad71088570a0facfd6ec878a4c4100
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/13.0.1/local_installers/cuda_13.0.1_580.82.07_linux_sbsa.run
        sha256: 927e2c2a6a3e0d12e7e93df10dad6d8f3c688b9e27e9d2034f82d437ec2d2666
        trust: two-packagers
  "13.0.2":
    min_driver: "580.95.05"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 15
    max_glibc: "2.41"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.0.2/local_installers/cuda_13.0.2_580.95.05_linux.run
        sha256: 81a5d0d0870ba2022efb0a531dcc60adbdc2bbff7b3ef19d6fd6d8105406c775
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/13.0.2/local_installers/cuda_13.0.2_580.95.05_linux_sbsa.run
        sha256: 93ab4c77ae2bc0f1f600ef48ccd3ff25a3203a6a6161a84511a33cbf5b5621fc
        trust: two-packagers
  "13.0.3":
    min_driver: "580.126.20"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 15
    max_glibc: "2.41"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.0.3/local_installers/cuda_13.0.3_580.126.20_linux.run
        sha256: 79c82c6529d2adfc322336f37b2a7a856655cd739b4803d0af7344db5a69638b
        trust: third-party
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/13.0.3/local_installers/cuda_13.0.3_580.126.20_linux_sbsa.run
  "13.1.0":
    min_driver: "590.44.01"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 15
    max_glibc: "2.41"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.1.0/local_installers/cuda_13.1.0_590.44.01_linux.run
        sha256: 6b4fdf2694b3d7afbc526f26412b4cf4f050b202324455053307310f53b323a7
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/13.1.0/local_installers/cuda_13.1.0_590.44.01_linux_sbsa.run
        sha256: 06cda49a7031b1c99f784237be5c852619379cbba9555036045044b9ddc99240
        trust: two-packagers
  "13.1.1":
    min_driver: "590.48.01"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 15
    max_glibc: "2.41"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.1.1/local_installers/cuda_13.1.1_590.48.01_linux.run
        sha256: 24ff323723722781436804b392a48f691cb40de9808095d3e2192d0db6dfb8e4
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/13.1.1/local_installers/cuda_13.1.1_590.48.01_linux_sbsa.run
        sha256: 8adcd5d4b3e1e70f7420959b97514c0c97ec729da248d54902174c4d229bfd2c
        trust: two-packagers
  "13.1.2":
    min_driver: "590.48.01"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 15
    max_glibc: "2.41"
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.1.2/local_installers/cuda_13.1.2_590.48.01_linux.run
        sha256: ad7d50d49898ea1a24518bb9c0c154f73eef3a1b3de22a05b5e3c907dbac4c1b
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/13.1.2/local_installers/cuda_13.1.2_590.48.01_linux_sbsa.run
        sha256: 9d3963ce2d0d73e2175530ccb90f604821ab91b45b41dca85a96aeb6d96978c8
        trust: packager
  "13.2.0":
    min_driver: "595.45.04"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 15
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.2.0/local_installers/cuda_13.2.0_595.45.04_linux.run
        sha256: c599b651582c8f345ebde7bcf089b7dcfcd8afd7d3ea7f50525698c563a239d7
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/13.2.0/local_installers/cuda_13.2.0_595.45.04_linux_sbsa.run
        sha256: 9684ebc64988f71ef1c70846cc9d158fb27950c1355bf37c8795c346346b6a72
        trust: two-packagers
  "13.2.1":
    min_driver: "595.58.03"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 15
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.2.1/local_installers/cuda_13.2.1_595.58.03_linux.run
        sha256: 5514a3fe7bcea92b25073c7c100c3e64e7961a7e1dbad6955adb8b59806053f0
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/13.2.1/local_installers/cuda_13.2.1_595.58.03_linux_sbsa.run
        sha256: 38560e0c48eba793c883ea1ada6ad4c37b744cb5284034d16fd7ee57f95dda04
        trust: packager
  "13.2.2":
    min_driver: "595.71.05"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 15
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.2.2/local_installers/cuda_13.2.2_595.71.05_linux.run
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/13.2.2/local_installers/cuda_13.2.2_595.71.05_linux_sbsa.run
  "13.3.0":
    min_driver: "610.43.02"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 15
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.3.0/local_installers/cuda_13.3.0_610.43.02_linux.run
        sha256: 5f79488b57fe6936bc95a56f9b7e2838ab2f2ee3313b1008942206eebe06352d
        trust: two-packagers
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/13.3.0/local_installers/cuda_13.3.0_610.43.02_linux_sbsa.run
        sha256: 94ec4572197b65532dcf3d327460417c6527fa42ded9d5010e06ddb89e878d4c
        trust: two-packagers
  "13.3.1":
    min_driver: "610.43.02"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 15
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.3.1/local_installers/cuda_13.3.1_610.43.02_linux.run
        sha256: 9f98ec1f6c950401041d3f1308e221f0d5db8771a8e10569001b64caaee31a92
        trust: third-party
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/13.3.1/local_installers/cuda_13.3.1_610.43.02_linux_sbsa.run
  "13.4.1":
    min_driver: "615"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 16
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.4.1/local_installers/cuda_13.4.1_linux.run
        sha256: ae07f10b7023012f0f9ccafe8cd70be378528dfeab7bca883d856ca0cfde9634
        trust: packager
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/13.4.1/local_installers/cuda_13.4.1_linux_sbsa.run
        sha256: b5f51c726a1e02a0d97a6fd9be2e3e8a95e0d200a031f6ce108559735276c66b
        trust: packager
  "13.4.2":
    min_driver: "615"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 16
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.4.2/local_installers/cuda_13.4.2_linux.run
      aarch64:
        url: https://developer.download.nvidia.com/compute/cuda/13.4.2/local_installers/cuda_13.4.2_linux_sbsa.run
  "13.4.3":
    min_driver: "615"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 16
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.4.3/local_installers/cuda_13.4.3_linux.run
  "13.5.0":
    min_driver: "620"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 16
    files:
      x86_64:
        url: https://developer.download.nvidia.com/compute/cuda/13.5.0/local_installers/cuda_13.5.0_linux.run
  "13.5.1":
    min_driver: "620"
    min_driver_compatible: "580.65.06"
    min_glibc: "2.27"
    max_gcc: 16
