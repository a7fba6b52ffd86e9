id: cpu-into-cuda
language: python
message: $DEVICE may be the CPU, which torch.cuda refuses; check that its type is "cuda" first
rule:
  kind: call
  all:
    - has:
        field: function
        regex: '^torch\.cuda\.(set_device|synchronize|device|Stream|\w+_stream|get_device_\w+|mem_get_info|reset_\w+|memory_stats)$'
    - has:
        field: arguments
        has:
          any:
            - {kind: keyword_argument, has: {field: value, pattern: $DEVICE}}
            - pattern: $DEVICE
    - inside:
        stopBy: end
        any: [{kind: block}, {kind: module}]
        has:
          stopBy: {any: [{kind: function_definition}, {kind: class_definition}]}
          kind: assignment
          all:
            - has: {field: left, pattern: $DEVICE}
            - has: {field: right, regex: '["'']cpu["'']|get_torch_device\(|offload_device\(|intermediate_device\('}
---
id: cuda-at-import
language: python
message: $CALL at import fails without CUDA, or starts it early; call it when a node runs
rule:
  kind: call
  regex: '^torch\.cuda\.'
  has:
    field: function
    pattern: $CALL
    regex: '^torch\.cuda\.\w+$'
    not: {regex: '\.(is_available|device_count|is_initialized|empty_cache|manual_seed(_all)?)$'}
  matches: at-import
---
id: input-mutation
language: python
message: this writes into the input $INPUT, which ComfyUI caches and gives to other nodes; clone or copy it first
utils:
  rooted:
    any: [{kind: subscript}, {kind: attribute}]
    has: {stopBy: end, kind: identifier, pattern: $INPUT}
    not: {regex: '^self\b|\.(clone|copy)\('}
  shared-type:
    regex: '^(\(\s*["'']|(io|IO)\.)(?i:MODEL|VAE|CLIP|CLIP_?VISION|LATENT|CONDITIONING|CONTROL_?NET|IMAGE|MASK|SIGMAS|AUDIO)\b'
rule:
  all:
    - any:
        - {kind: assignment, has: {field: left, matches: rooted}}
        - {kind: augmented_assignment, has: {field: left, matches: rooted}}
        - kind: call
          has:
            field: function
            regex: '\.(set_model_\w+|add_(object_)?patch(es)?|add_wrapper\w*|clip_layer|update|pop|append|extend|clear|[a-z]+_)$'
            matches: rooted
    # A quick way out, before the searches below.
    - inside: {stopBy: end, kind: class_definition, regex: 'INPUT_TYPES|define_schema'}
    - inside:
        stopBy: {kind: function_definition}
        kind: function_definition
        all:
          - has: {field: name, pattern: $METHOD}
          - has: {field: parameters, has: {stopBy: end, kind: identifier, pattern: $INPUT}}
          - not: {has: {stopBy: end, kind: assignment, has: {field: left, any: [{pattern: $INPUT}, {kind: pattern_list, has: {pattern: $INPUT}}]}}}
          - inside:
              stopBy: {kind: class_definition}
              kind: class_definition
              any:
                - all:
                    - has: {stopBy: end, kind: assignment, regex: '^FUNCTION\b', has: {field: right, has: {kind: string_content, pattern: $METHOD}}}
                    - has:
                        stopBy: end
                        kind: pair
                        all:
                          - has: {field: value, matches: shared-type}
                          - has: {field: key, has: {kind: string_content, pattern: $INPUT}}
                - all:
                    - has: {stopBy: end, kind: identifier, regex: '^execute$', pattern: $METHOD}
                    - has:
                        stopBy: end
                        kind: call
                        matches: shared-type
                        has: {field: arguments, has: {nthChild: 1, has: {kind: string_content, pattern: $INPUT}}}
          # With INPUT_IS_LIST, the list is the node's own.
          - not: {inside: {stopBy: end, kind: class_definition, regex: '(INPUT_IS_LIST|is_input_list)\s*=\s*True'}}
---
# Reported only when the requirements name no contrib build.
id: cv2-contrib
language: python
message: $NAME is in OpenCV's contrib builds alone; require opencv-contrib-python-headless
rule:
  kind: attribute
  all: [{pattern: $NAME}] # a capture is slow, and here comes after the regex
  regex: '^cv2?\.(ximgproc|xphoto|xfeatures2d|optflow|bgsegm|dnn_superres|img_hash|face|saliency|legacy|quality|freetype|intensity_transform)$'
---
id: bare-pip
language: python
message: the pip on PATH may belong to another Python; run [sys.executable, "-m", "pip", ...]
rule:
  matches: process-call
  has:
    field: arguments
    regex: '^\(\s*[\[(]?\s*[frb]?["''](pip3?["'' ]|python3?["'', ]+-m["'', ]+pip\b)'
---
id: cuda-literal
language: python
message: the device is "cuda", with no fallback; use comfy.model_management.get_torch_device()
rule:
  any:
    - kind: assignment
      all:
        - has: {field: right, matches: cuda-name}
        - has: {field: left, regex: '(?i)(device|dev)$', not: {regex: '(?i)cuda|gpu'}}
      not:
        inside:
          any:
            - precedes: {stopBy: end, kind: if_statement, has: {field: condition, matches: cuda-test}}
            - inside: {inside: {kind: if_statement, regex: '["'']cpu["'']|get_torch_device'}, stopBy: {kind: if_statement}}
    - {kind: keyword_argument, regex: '^device\s*=', has: {field: value, matches: cuda-name}}
---
id: import-network
language: python
message: this uses the network while ComfyUI starts; do it in install.py, or when a node runs
ignores: [install.py]
rule:
  kind: call
  any:
    - has:
        field: function
        regex: '^(requests|httpx)\.(get|post|head)$|(^|\.)(urlopen|urlretrieve|hf_hub_download|snapshot_download|download_url_to_file|load_state_dict_from_url)$|^(gdown|wget|nltk)\.download$|^torch\.hub\.load$|^pip\.main$'
    - matches: process-call
      has: {field: arguments, regex: '\bpip3?\b.*\binstall\b|\bgit\b.*\b(clone|pull)\b|\b(wget|curl)\b'}
  matches: at-import
---
id: unrestored-patch
language: python
message: this replaces $TARGET for every pack, and does not keep the original; save it, and put it back
rule:
  kind: assignment
  all:
    - has:
        field: left
        kind: attribute
        pattern: $TARGET
        regex: '^[\w.]+$'
        not: {regex: '^(self|cls)\.'}
        has:
          stopBy: end
          kind: identifier
          not: {inside: {kind: attribute, field: attribute}}
          matches: comfy-module
    - not:
        inside:
          stopBy: end
          any:
            # A local variable with a module's name.
            - kind: function_definition
              any:
                - has: {field: parameters, has: {stopBy: end, kind: identifier, pattern: $MODULE}}
                - has: {stopBy: end, kind: assignment, has: {field: left, pattern: $MODULE}}
            - {kind: if_statement, has: {field: condition, regex: 'not hasattr\('}}
            - kind: module
              has:
                stopBy: end
                kind: attribute
                pattern: $TARGET
                not: {inside: {any: [{kind: assignment, has: {field: left, pattern: $TARGET}}, {kind: call}]}}
---
id: swallowed-registration
language: python
message: this hides why nodes are missing; log the exception
rule:
  matches: broad-handler
  inside:
    kind: try_statement
    has:
      field: body
      has:
        stopBy: end
        any:
          - {kind: import_from_statement, regex: '\bNODE_CLASS_MAPPINGS\b'}
          - {kind: expression_statement, regex: '^NODE_CLASS_MAPPINGS\b'}
  not:
    any:
      - has: {stopBy: end, any: [{kind: call}, {kind: raise_statement}]}
      - all:
          - has: {stopBy: end, kind: as_pattern_target, has: {pattern: $ERROR}}
          - has: {kind: block, has: {stopBy: end, kind: identifier, pattern: $ERROR}}
      # Looking ComfyUI's nodes up is not registering.
      - inside: {has: {field: body, regex: '^from nodes import'}}
---
# Reported only when the pack has no interrupt-check. ComfyUI's own ProgressBar checks as it updates.
id: uncancellable-loop
language: python
message: Cancel cannot stop this loop; call comfy.model_management.throw_exception_if_processing_interrupted()
rule:
  kind: call
  regex: '^(tqdm|trange)'
  has: {field: function, regex: '^(tqdm\.)?(tqdm|trange)$'}
  inside: {kind: for_statement, field: right, not: {has: {field: body, regex: '(pbar|progress\w*)\.update|callback\('}}}
---
id: interrupt-check
language: python
rule:
  kind: call
  has: {field: function, regex: 'processing_interrupted$'}
---
id: hardcoded-precision
language: python
message: not every device has this precision; ask comfy.model_management, for example unet_dtype()
rule:
  kind: call
  any:
    - has: {field: function, regex: '\.(half|bfloat16)$'}
    - all:
        - has: {field: function, regex: '\.(to|type|from_pretrained)$|^torch\.(zeros|ones|empty|full|randn?|tensor)(_like)?$'}
        - has: {field: arguments, has: {regex: '^(\w*dtype\s*=\s*)?torch\.(float16|bfloat16|half)$'}}
  not:
    inside:
      stopBy: {kind: function_definition}
      any:
        - {kind: if_statement, has: {field: condition, regex: '(?i)16|half|dtype|precision|cuda|gpu'}}
        - kind: conditional_expression
        - {kind: function_definition, has: {field: name, regex: '16|half'}}
---
id: cache-clear-in-loop
language: python
message: clearing the cache on every pass is slow; clear it once, after the loop
rule:
  kind: call
  regex: '^[\w.]*empty_cache\('
  matches: in-loop
  not: {inside: {stopBy: {any: [{kind: for_statement}, {kind: while_statement}]}, any: [{kind: except_clause}, {kind: if_statement}]}}
---
id: unmanaged-model
language: python
message: ComfyUI cannot count or free these weights; wrap them in a ModelPatcher, and use load_models_gpu
rule:
  kind: call
  all:
    - has: {field: function, regex: '(?i)(^|[._])(model|net|unet|pipe|pipeline)(\.eval\(\))?\.(to|cuda)$'}
    - any:
        - has: {field: function, regex: 'cuda$'}
        - has: {field: arguments, regex: '(?i)cuda|device', not: {regex: 'offload|cpu'}}
  not: {inside: {stopBy: end, kind: module, regex: 'model_management|ModelPatcher'}}
---
id: import-global-mutation
language: python
message: this changes the whole process at import, for ComfyUI and every other pack; keep it to the pack's own code
ignores: [install.py, prestartup_script.py]
rule:
  any:
    - kind: call
      regex: '^(logging\.(basicConfig|disable|(getLogger\(\)|root)\.(setLevel|addHandler))|warnings\.(filterwarnings|simplefilter)|((np|numpy)\.)?random\.seed|torch\.((cuda\.)?manual_seed(_all)?|set_default_\w+|set_grad_enabled)|os\.(chdir|putenv|environ\.update))\('
      not:
        any:
          - inside: {stopBy: end, kind: with_statement, regex: '^with [^\n]*catch_warnings'}
          - inside: {any: [{kind: with_item}, {kind: decorator}]}
          - has: {field: arguments, regex: '\b(module|message)\s*='}
    - kind: assignment
      all:
        - has: {field: left, regex: '^os\.environ\['}
        - not: {has: {field: right, regex: '^os\.(getenv|environ\.get)\('}}
  matches: at-import
---
id: torch-load
language: python
message: torch.load can run code from the file; use comfy.utils.load_torch_file
rule:
  kind: call
  regex: '^torch\.load\('
  has: {field: function, regex: '^torch\.load$'}
  not: {has: {field: arguments, regex: 'weights_only\s*=\s*True'}}
