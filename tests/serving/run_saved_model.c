/* Runs a SavedModel with the loader that TF Serving uses, and no Python. Each line of stdin is
 * tab-separated: "library PATH", "load FOLDER", "feed TENSOR STRING..." or "fetch TENSOR", which
 * prints that tensor's floats or strings on one line and forgets the feeds. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tensorflow/c/c_api.h"

enum { MAX_FEEDS = 4, MAX_FIELDS = 64 };

static TF_Output find_tensor(TF_Graph* graph, char* name) {
  char* operation = strsep(&name, ":");
  return (TF_Output){TF_GraphOperationByName(graph, operation), atoi(name)};
}

static TF_Tensor* string_vector(char** values, int64_t count) {
  TF_Tensor* tensor = TF_AllocateTensor(TF_STRING, &count, 1, count * sizeof(TF_TString));
  TF_TString* strings = TF_TensorData(tensor);
  for (int row = 0; row < count; row++) {
    TF_StringInit(&strings[row]);
    TF_StringCopy(&strings[row], values[row], strlen(values[row]));
  }
  return tensor;
}

int main(void) {
  TF_Status* status = TF_NewStatus();
  TF_Graph* graph = TF_NewGraph();
  TF_Session* session = NULL;
  TF_Output feeds[MAX_FEEDS];
  TF_Tensor* values[MAX_FEEDS];
  int fed = 0;
  char* line = NULL;
  size_t capacity = 0;

  while (TF_GetCode(status) == TF_OK && getline(&line, &capacity, stdin) > 0) {
    char* fields[MAX_FIELDS];
    int count = 0;
    line[strcspn(line, "\n")] = '\0';
    for (char* rest = line; rest && count < MAX_FIELDS;) fields[count++] = strsep(&rest, "\t");

    if (!strcmp(fields[0], "library")) {
      TF_LoadLibrary(fields[1], status);
    } else if (!strcmp(fields[0], "load")) {
      const char* tag = "serve";
      session = TF_LoadSessionFromSavedModel(TF_NewSessionOptions(), NULL, fields[1], &tag, 1,
                                             graph, NULL, status);
    } else if (!strcmp(fields[0], "feed")) {
      feeds[fed] = find_tensor(graph, fields[1]);
      values[fed++] = string_vector(fields + 2, count - 2);
    } else {
      TF_Output fetch = find_tensor(graph, fields[1]);
      TF_Tensor* result = NULL;
      TF_SessionRun(session, NULL, feeds, values, fed, &fetch, &result, 1, NULL, 0, NULL, status);
      for (int at = 0; result && at < TF_TensorElementCount(result); at++) {
        if (TF_TensorType(result) == TF_STRING) {
          TF_TString* string = (TF_TString*)TF_TensorData(result) + at;
          printf("%.*s\t", (int)TF_StringGetSize(string), TF_StringGetDataPointer(string));
        } else {
          printf("%.9g ", ((float*)TF_TensorData(result))[at]);
        }
      }
      puts("");
      fed = 0;
    }
  }
  if (dlsym(RTLD_DEFAULT, "Py_Initialize")) TF_SetStatus(status, TF_INTERNAL, "Python is loaded");
  fprintf(stderr, "%s\n", TF_Message(status));
  return TF_GetCode(status);
}
