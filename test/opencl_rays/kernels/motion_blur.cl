// What a program must declare itself to use motion blur.
typedef enum {
  intel_raytracing_ext_flag_ray_query = 1,
  intel_raytracing_ext_flag_motion_blur = 2
} intel_raytracing_ext_flag_t;

typedef struct {
  intel_float3 origin, direction;
  float tmin, tmax;
  uint mask;
  intel_ray_flags_t flags;
  float time;
} intel_ray_mblur_desc_t;

intel_raytracing_ext_flag_t intel_get_raytracing_ext_flag(void);
intel_ray_query_t intel_ray_query_init_mblur(intel_ray_mblur_desc_t ray,
                                             intel_raytracing_acceleration_structure_t structure);
void intel_ray_query_forward_ray_mblur(intel_ray_query_t query, intel_ray_mblur_desc_t ray,
                                       intel_raytracing_acceleration_structure_t structure);
float intel_get_ray_time(intel_ray_query_t query, uint level);
void intel_get_hit_triangle_vertices_mblur(intel_ray_query_t query, intel_float3* vertices,
                                           intel_hit_type_t type, float time);
