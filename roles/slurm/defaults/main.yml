---
# Written by `make generated` from meta/argument_specs.yml, which describes each variable.
slurm_proof_user: nobody
slurm_proof_options: []
