---
# The kernel and glibc of a fresh installation. Only the lookup `fits`, which has no node to ask, uses them.
stock_systems:
  ubuntu2004: {codename: focal, kernel: "5.4", glibc: "2.31"}
  ubuntu2204: {codename: jammy, kernel: "5.15", glibc: "2.35"}
  ubuntu2404: {codename: noble, kernel: "6.8", glibc: "2.39"}
  ubuntu2604: {codename: resolute, kernel: "7.0", glibc: "2.43"}
  debian12: {codename: bookworm, kernel: "6.1", glibc: "2.36"}
  debian13: {codename: trixie, kernel: "6.12", glibc: "2.41"}
  rhel7: {kernel: "3.10", glibc: "2.17"}
  rhel8: {kernel: "4.18", glibc: "2.28"}
  rhel9: {kernel: "5.14", glibc: "2.34"}
  rhel10: {kernel: "6.12", glibc: "2.39"}
