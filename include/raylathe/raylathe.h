// The whole library. docs/library.md is its manual.
#pragma once

#include "raylathe/argument.h"
#include "raylathe/buffer.h"
#include "raylathe/checking.h"
#include "raylathe/data_type.h"
#include "raylathe/device.h"
#include "raylathe/dxil.h"
#include "raylathe/image.h"
#include "raylathe/parameter.h"
#include "raylathe/program.h"
#include "raylathe/result.h"
#include "raylathe/root_signature.h"
#include "raylathe/shader.h"
#include "raylathe/structures.h"
