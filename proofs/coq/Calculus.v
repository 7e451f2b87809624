(** Derivatives and continuity on an open interval whose ends may be infinite. *)

Require Import Ranalysis5.
Require Import Infogap.Tactics.

(** * The interval *)

Lemma inside_between {S} s t z : inside S s -> inside S t -> s <= z <= t -> inside S z.
Proof.
  unfold inside.
  destruct (inf S), (sup S); simpl; lra.
Qed.

Lemma inside_hull {S} s t z : inside S s -> inside S t -> Rmin s t <= z <= Rmax s t -> inside S z.
Proof.
  intros s_in t_in.
  unfold Rmin, Rmax.
  destruct Rle_dec; now apply inside_between.
Qed.

Lemma inside_nearby {S t} : inside S t -> locally t (inside S).
Proof.
  intros [above below].
  now apply (locally_interval _ t (inf S) (sup S)).
Qed.

Lemma inhabited_support S : exists t, inside S t.
Proof.
  unfold inside.
  destruct S as [[low | |] [high | |] ordered]; simpl in *; try easy.
  - exists ((low + high) / 2).
    lra.
  - exists (low + 1).
    lra.
  - exists (high - 1).
    lra.
  - now exists 0.
Qed.

Lemma lower_below {S t} : inside S t -> lower S (fun x => inside S x /\ x < t).
Proof.
  intros [above _].
  apply (filter_imp (F := Rbar_locally (inf S)) (fun x : R => Rbar_lt x t)).
  - now split.
  - now apply open_Rbar_lt'.
Qed.

Lemma upper_above {S t} : inside S t -> upper S (fun x => inside S x /\ t < x).
Proof.
  intros [_ below].
  apply (filter_imp (F := Rbar_locally (sup S)) (fun x : R => Rbar_lt t x)).
  - now split.
  - now apply open_Rbar_gt'.
Qed.

(** There are points of the interval as near to each end as one likes. *)
#[global] Instance lower_proper S : ProperFilter (lower S).
Proof.
  split; [| apply within_filter, Rbar_locally_filter].
  destruct (inhabited_support S) as [t [above below]].
  unfold lower, within, within_support.
  intros property near.
  destruct (inf S) as [low | |]; [| easy |]; destruct near as [d near].
  - pose proof (cond_pos d).
    exists (Rmin t (low + d / 2)).
    simpl in above.
    apply near; [apply (Rabs_def1 (_ - low)); cases | split; [simpl; cases |]].
    apply (Rbar_le_lt_trans _ t); [apply Rmin_l | exact below].
  - exists (Rmin t (d - 1)).
    apply near; [cases | split; [easy |]].
    apply (Rbar_le_lt_trans _ t); [apply Rmin_l | exact below].
Qed.

#[global] Instance upper_proper S : ProperFilter (upper S).
Proof.
  split; [| apply within_filter, Rbar_locally_filter].
  destruct (inhabited_support S) as [t [above below]].
  unfold upper, within, within_support.
  intros property near.
  destruct (sup S) as [high | |]; [| | easy]; destruct near as [d near].
  - pose proof (cond_pos d).
    exists (Rmax t (high - d / 2)).
    simpl in below.
    apply near; [apply (Rabs_def1 (_ - high)); cases | split; [| simpl; cases]].
    apply (Rbar_lt_le_trans _ t); [exact above | apply Rmax_l].
  - exists (Rmax t (d + 1)).
    apply near; [cases | split; [| easy]].
    apply (Rbar_lt_le_trans _ t); [exact above | apply Rmax_l].
Qed.

Lemma point_below {S t} : inside S t -> exists s, inside S s /\ s < t.
Proof.
  intros t_in.
  exact (filter_ex _ (lower_below t_in)).
Qed.

Lemma point_above {S t} : inside S t -> exists s, inside S s /\ t < s.
Proof.
  intros t_in.
  exact (filter_ex _ (upper_above t_in)).
Qed.

(** * Derivatives *)

Definition derivative_on (S : support) (f slope : R -> R) := forall t, inside S t -> is_derive f t (slope t).

(** After [auto_derive], puts in the derivative that a hypothesis gives. *)
Ltac put_derivative known :=
  match type of known with
  | is_derive ?f ?t _ => change (fun x : R => f x) with f; rewrite (is_derive_unique f t _ known)
  end.

Lemma mean_value {S f slope s t} :
  derivative_on S f slope -> inside S s -> inside S t -> s < t ->
  exists z, inside S z /\ s < z < t /\ f t - f s = slope z * (t - s).
Proof.
  intros derivative s_in t_in order.
  destruct (MVT_cor2 f slope s t order) as (z & change & between).
  - intros z between.
    now apply is_derive_Reals, derivative, (inside_between s t).
  - exists z.
    split; [apply (inside_between s t); auto; lra | auto].
Qed.

Lemma fermat {S f slope z} :
  derivative_on S f slope -> inside S z -> (forall t, inside S t -> f z <= f t) -> slope z = 0.
Proof.
  intros derivative z_in least.
  destruct (point_below z_in) as (s & s_in & before).
  destruct (point_above z_in) as (t & t_in & after).
  apply (deriv_minimum f s t z (exist _ (slope z) (proj1 (is_derive_Reals _ _ _) (derivative z z_in)))); auto.
  intros x above below.
  apply least, (inside_between s t); auto; lra.
Qed.

Lemma continuous_at {S f t} : continuous_on S f -> inside S t -> continuity_pt f t.
Proof.
  intros continuous t_in.
  now apply continuity_pt_filterlim, continuous.
Qed.

Lemma differentiable_is_continuous {S f slope t} : derivative_on S f slope -> inside S t -> continuity_pt f t.
Proof.
  intros derivative t_in.
  apply continuity_pt_filterlim, (ex_derive_continuous f).
  exists (slope t).
  now apply derivative.
Qed.

(** Sums and products of what is known to be continuous. *)
Ltac continuity :=
  repeat first
    [ assumption
    | apply continuity_pt_const; intros ? ?; reflexivity
    | apply continuity_pt_minus
    | apply continuity_pt_plus
    | apply continuity_pt_mult ].

Lemma zero_between {S} f s t :
  (forall x, inside S x -> continuity_pt f x) -> inside S s -> inside S t -> f t < 0 < f s ->
  exists z, inside S z /\ (s < z < t \/ t < z < s) /\ f z = 0.
Proof.
  intros continuous s_in t_in signs.
  assert (found : exists z, Rmin s t <= z <= Rmax s t /\ f z = 0).
  { destruct (Rtotal_order s t) as [order | [-> | order]]; [| lra |].
    - destruct (IVT_interv (fun x => - f x) s t) as (z & between & zero); try lra.
      + intros x between.
        now apply continuity_pt_opp, continuous, (inside_between s t).
      + exists z; cases.
    - destruct (IVT_interv f t s) as (z & between & zero); try lra.
      + intros x between.
        now apply continuous, (inside_between t s).
      + exists z; cases. }
  destruct found as (z & between & zero).
  assert (z <> s /\ z <> t) by (split; intros ->; lra).
  exists z.
  split; [now apply (inside_hull s t) | cases].
Qed.

Lemma positive_nearby (f : R -> R) t : continuity_pt f t -> 0 < f t -> locally t (fun x => 0 < f x).
Proof.
  intros continuous positive.
  apply continuity_pt_filterlim in continuous.
  now apply (continuous (fun y => 0 < y)), open_gt.
Qed.
