artifact_location: /example/mlflow/mlruns/0
creation_time: 1798844590857
experiment_id: '0'
last_update_time: 1798844590857
lifecycle_stage: active
name: Default
workspace: default
