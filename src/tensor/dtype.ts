/** The dtypes that run. */
export type Dtype = 'F32' | 'F16' | 'I32' | 'U32';
