"""The files in serving/ parse, and agree with each other and with the package."""

import json
import re
from pathlib import Path

import pytest
import yaml
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format
from google.protobuf.wrappers_pb2 import DESCRIPTOR as WRAPPERS
from tensorflow_serving.config.model_server_config_pb2 import ModelServerConfig

from absa_tf.serving.engines import BATCHING, IMAGE, LIMITS

SERVING = Path(__file__).parents[2] / "serving"
COMPOSE = yaml.safe_load((SERVING / "compose.yaml").read_text())["services"]
FLAGS = dict(flag.split("=") for flag in COMPOSE["model"]["command"])

# tensorflow-serving-api does not publish these messages, so the fields we use are restated.
UNPUBLISHED = """
name: "unpublished.proto" syntax: "proto3" dependency: "google/protobuf/wrappers.proto"
message_type { name: "BatchingParameters"
  field { name: "max_batch_size" number: 1 type_name: ".google.protobuf.Int64Value" }
  field { name: "batch_timeout_micros" number: 2 type_name: ".google.protobuf.Int64Value" }
  field { name: "max_enqueued_batches" number: 3 type_name: ".google.protobuf.Int64Value" }
  field { name: "num_batch_threads" number: 4 type_name: ".google.protobuf.Int64Value" } }
message_type { name: "PrometheusConfig"
  field { name: "enable" number: 1 type: TYPE_BOOL }
  field { name: "path" number: 2 type: TYPE_STRING } }
message_type { name: "MonitoringConfig"
  field { name: "prometheus_config" number: 1 type_name: ".PrometheusConfig" } }
"""


def unpublished(name):
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(WRAPPERS.serialized_pb)
    pool.Add(text_format.Parse(UNPUBLISHED, descriptor_pb2.FileDescriptorProto()))
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(name))


def parsed(path, message_type):
    return text_format.Parse((SERVING / path.lstrip("/")).read_text(), message_type())


@pytest.mark.parametrize("path", [FLAGS["--model_config_file"], "config/canary.config"])
def test_a_model_config_points_at_the_mounted_folder(path):
    (model,) = parsed(path, ModelServerConfig).model_config_list.config
    assert (model.name, model.model_platform) == ("demo", "tensorflow")
    assert COMPOSE["model"]["volumes"][0].endswith(f":{model.base_path}:ro")


def test_the_canary_labels_name_loaded_versions():
    (model,) = parsed("config/canary.config", ModelServerConfig).model_config_list.config
    assert set(model.version_labels) == {"stable", "canary"}
    assert set(model.version_labels.values()) == set(model.model_version_policy.specific.versions)
    assert FLAGS["--allow_version_labels_for_unavailable_models"] == "true"


def test_the_batching_config_is_the_one_serve_uses():
    config = parsed(FLAGS["--batching_parameters_file"], unpublished("BatchingParameters"))
    assert {field.name: wrapper.value for field, wrapper in config.ListFields()} == BATCHING


def test_prometheus_scrapes_where_the_server_publishes():
    config = parsed(FLAGS["--monitoring_config_file"], unpublished("MonitoringConfig"))
    (job,) = yaml.safe_load((SERVING / "config/prometheus.yml").read_text())["scrape_configs"]
    assert config.prometheus_config.enable
    assert job["metrics_path"] == config.prometheus_config.path
    assert job["static_configs"] == [{"targets": [f"model:{FLAGS['--rest_api_port']}"]}]


def test_compose_publishes_only_on_loopback():
    hosts = {port.split(":")[0] for service in COMPOSE.values() for port in service["ports"]}
    assert hosts == {"127.0.0.1"}


def test_the_dockerfile_and_compose_start_the_same_server():
    dockerfile = (SERVING / "Dockerfile").read_text().replace("\\\n", "")
    instructions = dict(re.findall(r"^([A-Z]+) (.*)$", dockerfile, re.MULTILINE))
    assert instructions["FROM"] == COMPOSE["model"]["image"] == IMAGE
    assert json.loads(instructions["CMD"]) == COMPOSE["model"]["command"]


def test_more_callers_than_cores_can_wait_for_a_batch():
    assert set(LIMITS) <= set(COMPOSE["model"]["command"])
    assert min(int(FLAGS["--grpc_max_threads"]), int(FLAGS["--rest_api_num_threads"])) >= 256


def test_a_pod_outlasts_its_last_request_and_then_hears_sigterm():
    pod = yaml.safe_load((SERVING / "kubernetes/deployment.yaml").read_text())
    pod = pod["spec"]["template"]["spec"]
    _, pause = pod["containers"][0]["lifecycle"]["preStop"]["exec"]["command"]
    longest_request = int(FLAGS["--rest_api_timeout_in_ms"]) / 1000
    assert longest_request < int(pause) < pod["terminationGracePeriodSeconds"]
    assert pod["shareProcessNamespace"] and COMPOSE["model"]["init"]


def test_the_kubernetes_objects_fit_together(mock_server, http):
    files = sorted((SERVING / "kubernetes").glob("*.yaml"))
    autoscaler, deployment, *services = (
        one for file in files for one in yaml.safe_load_all(file.read_text())
    )
    pod = deployment["spec"]["template"]
    (container,) = pod["spec"]["containers"]
    ports = {port["name"]: str(port["containerPort"]) for port in container["ports"]}
    assert ports == {"grpc": FLAGS["--port"], "rest": FLAGS["--rest_api_port"]}
    assert autoscaler["spec"]["scaleTargetRef"]["name"] == deployment["metadata"]["name"]
    assert "cpu" in container["resources"]["requests"]  # Utilisation is a share of this.
    assert [service["spec"]["selector"] for service in services] == [pod["metadata"]["labels"]] * 2
    assert {service["spec"]["ports"][0]["targetPort"] for service in services} == set(ports)
    route = container["startupProbe"]["httpGet"]["path"].removeprefix("/v1/models/")
    assert http(mock_server.address(mock_server.rest_port), route)[0] == 200
    for probe in ("readinessProbe", "livenessProbe"):  # These must not wait for a REST thread.
        assert container[probe]["tcpSocket"] == {"port": "grpc"}
