artifact_location: /example/mlflow/mlruns/109840226988152657
creation_time: 1798844590864
experiment_id: '109840226988152657'
last_update_time: 1798844590864
lifecycle_stage: active
name: toy
workspace: default
