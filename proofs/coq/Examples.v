(** Polynomial densities on (0, 1): the witnesses that hypotheses can hold, and the counterexamples. *)

Require Import Infogap.Tactics Infogap.Calculus Infogap.Integrals Infogap.Supremum Infogap.Errors.

Definition unit_interval : support := {| inf := 0; sup := 1; nonempty := Rlt_0_1 |}.

Lemma inside_unit t : 0 < t < 1 -> inside unit_interval t.
Proof.
  trivial.
Qed.

Lemma in_unit t : inside unit_interval t -> 0 < t < 1.
Proof.
  trivial.
Qed.

(** * Integrals, from an antiderivative *)

Definition tends_to (F : (R -> Prop) -> Prop) (a : R) := filter_le F (locally a).

Lemma lower_tends_to : tends_to (lower unit_interval) 0.
Proof.
  apply (filter_le_within (F := locally 0)).
Qed.

Lemma upper_tends_to : tends_to (upper unit_interval) 1.
Proof.
  apply (filter_le_within (F := locally 1)).
Qed.

Lemma point_tends_to a : tends_to (at_point a) a.
Proof.
  intros property near.
  exact (locally_singleton _ _ near).
Qed.

Definition antiderivative (primitive f : R -> R) := forall x, is_derive primitive x (f x) /\ ex_derive f x.

Lemma by_antiderivative {F G} {filter_F : Filter F} {filter_G : Filter G} {primitive f a b} (y : R) :
  antiderivative primitive f -> tends_to F a -> tends_to G b -> y = primitive b - primitive a ->
  is_RInt_gen f F G y.
Proof.
  intros smooth to_a to_b ->.
  assert (slope : forall x, Derive primitive x = f x) by (intros x; apply is_derive_unique, smooth).
  assert (differentiable : forall x, ex_derive primitive x) by (intros x; exists (f x); apply smooth).
  apply (is_RInt_gen_ext (Derive primitive)); [now apply filter_forall |].
  apply is_RInt_gen_Derive.
  - now apply filter_forall.
  - apply filter_forall.
    intros _ x _.
    apply (continuous_ext f); [now symmetry |].
    apply (ex_derive_continuous f), smooth.
  - now apply (filterlim_filter_le_1 _ to_a), (ex_derive_continuous primitive).
  - now apply (filterlim_filter_le_1 _ to_b), (ex_derive_continuous primitive).
Qed.

Lemma flat_primitive y : antiderivative (fun x => y * x) (fun _ => y).
Proof.
  intros x.
  split; auto_derive; auto; ring.
Qed.

Lemma constant_integral (f : R -> R) (y : R) : (forall x, f x = y) -> integral unit_interval f y.
Proof.
  intros constant.
  apply (integral_respelt (f := fun _ => y)); [| auto].
  apply (by_antiderivative y (flat_primitive y) lower_tends_to upper_tends_to); ring.
Qed.

Lemma constant_integrable (f : R -> R) : (forall x, f x = f 0) -> integrable_on unit_interval f.
Proof.
  intros constant.
  exists (f 0).
  now apply constant_integral.
Qed.

Record polynomial_density (cdf p : R -> R) : Prop := {
  is_primitive : antiderivative cdf p;
  ends_of_cdf : cdf 0 = 0 /\ cdf 1 = 1;
  positive_inside : forall t, 0 < t < 1 -> 0 < p t }.

Section Density.
  Context {cdf p : R -> R} (density : polynomial_density cdf p).

  Lemma weighted_primitive weight : antiderivative (fun x => weight * cdf x) (fun x => weight * p x).
  Proof.
    intros x.
    split; [apply is_derive_scal | apply ex_derive_scal]; apply density.
  Qed.

  Lemma has_mass_one : integral unit_interval p 1.
  Proof.
    apply (by_antiderivative 1 (is_primitive _ _ density) lower_tends_to upper_tends_to).
    destruct (ends_of_cdf _ _ density); lra.
  Qed.

  Lemma has_cdf : lower_tail unit_interval p cdf.
  Proof.
    intros t _.
    apply (by_antiderivative _ (is_primitive _ _ density) lower_tends_to (point_tends_to t)).
    destruct (ends_of_cdf _ _ density); lra.
  Qed.
End Density.

Section Pair.
  Context {cdf1 cdf2 p1 p2 : R -> R} (first : polynomial_density cdf1 p1)
    (second : polynomial_density cdf2 p2).

  Lemma polynomial_positivity : positivity unit_interval p1 p2.
  Proof.
    intros t t_in.
    split; [now apply first | now apply second].
  Qed.

  Lemma polynomial_densities : densities unit_interval p1 p2.
  Proof.
    pose proof (has_mass_one first).
    pose proof (has_mass_one second).
    unfold densities.
    parts; try easy; try now exists 1.
    - intros t t_in.
      now apply Rlt_le, first.
    - intros t _.
      apply (ex_derive_continuous p1), first.
    - intros t t_in.
      now apply Rlt_le, second.
    - intros t _.
      apply (ex_derive_continuous p2), second.
  Qed.

  Lemma polynomial_errors ε1 ε2 λ1 λ2 :
    (forall t, ε1 t = λ1 * (1 - cdf1 t)) -> (forall t, ε2 t = λ2 * cdf2 t) ->
    errors unit_interval p1 p2 ε1 ε2 λ1 λ2.
  Proof.
    intros upper_part lower_part.
    split; intros t _.
    - apply (by_antiderivative _ (weighted_primitive first λ1) (point_tends_to t) upper_tends_to).
      rewrite upper_part, (proj2 (ends_of_cdf _ _ first)); ring.
    - apply (by_antiderivative _ (weighted_primitive second λ2) lower_tends_to (point_tends_to t)).
      rewrite lower_part, (proj1 (ends_of_cdf _ _ second)); ring.
  Qed.
End Pair.

(** Leaves only that the density is positive. *)
Ltac polynomial cdf p :=
  unfold cdf, p;
  split; [intros x; split; auto_derive; auto; field | split; field | intros t t_in].

(** * Two ramps. With equal weights the Bayes threshold of a prior is that prior, and θl = 1/2. *)

Module Ramps.
  Definition p1 x := 2 - 2 * x.
  Definition p2 x := 2 * x.
  Definition cdf1 x := 2 * x - x ^ 2.
  Definition cdf2 x := x ^ 2.
  Definition ε1 t := (1 - t) ^ 2 / 2.
  Definition ε2 t := t ^ 2 / 2.

  Lemma first : polynomial_density cdf1 p1.
  Proof.
    polynomial cdf1 p1; lra.
  Qed.

  Lemma second : polynomial_density cdf2 p2.
  Proof.
    polynomial cdf2 p2; lra.
  Qed.

  Lemma pair : rising_pair unit_interval p1 p2 ε1 ε2 (1 / 2) (1 / 2).
  Proof.
    split; [split; [split | |] |].
    - exact (polynomial_densities first second).
    - apply (polynomial_errors first second); intros t; unfold ε1, ε2, cdf1, cdf2; field.
    - lra.
    - exact (polynomial_positivity first second).
    - intros s t (_ & order & _).
      unfold p1, p2.
      lra.
  Qed.

  Lemma is_stationary Q : 0 < Q < 1 -> stationary unit_interval p1 p2 (1 / 2) (1 / 2) Q Q.
  Proof.
    split; [assumption | unfold p1, p2; field].
  Qed.

  Lemma bayes Q : 0 < Q < 1 -> is_bayes unit_interval ε1 ε2 Q Q.
  Proof.
    intros is_prior.
    now apply (stationary_is_bayes pair), is_stationary.
  Qed.

  Lemma limiting : the_limiting unit_interval ε1 ε2 (1 / 2).
  Proof.
    unfold the_limiting, is_limiting, ε1, ε2.
    split; [split; [apply inside_unit |] | intros t [_ equal]]; lra.
  Qed.

  (** A threshold below θb = 4/5, and on the mirrored branch one above θb = 1/5. *)
  Lemma robustness_below : α_hat ε1 ε2 (4 / 5) (3 / 25) (3 / 5) = Finite (1 / 4).
  Proof.
    unfold α_hat.
    rewrite (reach_uphill (P := 4 / 5) (w := 4 / 5)) with (Q := 3 / 5); unfold uphill, risk, ε1, ε2; try lra.
    f_equal; cases.
  Qed.

  Lemma robustness_above : α_hat ε1 ε2 (1 / 5) (21 / 200) (3 / 10) = Finite (1 / 2).
  Proof.
    unfold α_hat.
    rewrite (reach_uphill (P := 1 / 5) (w := 1 / 5)) with (Q := 3 / 10); unfold uphill, risk, ε1, ε2; try lra.
    f_equal; cases.
  Qed.
End Ramps.

(** * A bump against a flat density. The nominal error rises, falls to θb = 4/5, and rises again. *)

Module Bump.
  Definition p1 x := 6 * x * (1 - x).
  Definition p2 (x : R) := 1.
  Definition cdf1 x := 3 * x ^ 2 - 2 * x ^ 3.
  Definition cdf2 (x : R) := x.
  Definition ε1 t := 25 / 268 * (1 - cdf1 t).
  Definition ε2 t := 243 / 268 * t.

  Lemma first : polynomial_density cdf1 p1.
  Proof.
    polynomial cdf1 p1; nra.
  Qed.

  Lemma second : polynomial_density cdf2 p2.
  Proof.
    polynomial cdf2 p2; lra.
  Qed.

  Lemma pair : positive_pair unit_interval p1 p2 ε1 ε2 (25 / 268) (243 / 268).
  Proof.
    split; [split | |].
    - exact (polynomial_densities first second).
    - now apply (polynomial_errors first second).
    - lra.
    - exact (polynomial_positivity first second).
  Qed.

  Lemma bayes : is_bayes unit_interval ε1 ε2 (4 / 5) (81 / 89).
  Proof.
    split; [apply inside_unit; lra |].
    intros t t_in%in_unit.
    assert (0 <= (t - 4 / 5) ^ 2 * (t + 1 / 10)) by (apply Rmult_le_pos; [apply pow2_ge_0 | lra]).
    unfold error, ε1, ε2, cdf1.
    lra.
  Qed.

  Lemma limiting : is_limiting unit_interval ε1 ε2 (1 / 10).
  Proof.
    split; [apply inside_unit | unfold ε1, ε2, cdf1]; lra.
  Qed.
End Bump.

(** * Confirming hypotheses in an example *)

Ltac compute_errors :=
  unfold eq8, linear_region, α_hat, nominal, error, risk, uphill in *;
  unfold Ramps.ε1, Ramps.ε2, Ramps.p1, Ramps.p2, Bump.ε1, Bump.ε2, Bump.cdf1 in *.

Ltac by_numbers := compute_errors; solve [cases; lra].

(** Closes each part of the goal that is one of the facts above, or a comparison of numbers. *)
Ltac confirm :=
  parts;
  try lazymatch goal with
    | |- densities _ Ramps.p1 _ => apply Ramps.pair
    | |- errors _ Ramps.p1 _ _ _ _ _ => apply Ramps.pair
    | |- positivity _ Ramps.p1 _ => apply Ramps.pair
    | |- rising_ratio _ Ramps.p1 _ => apply Ramps.pair
    | |- is_bayes _ Ramps.ε1 _ _ _ => apply Ramps.bayes; lra
    | |- is_limiting _ Ramps.ε1 _ _ => apply Ramps.limiting
    | |- the_limiting _ Ramps.ε1 _ _ => apply Ramps.limiting
    | |- densities _ Bump.p1 _ => apply Bump.pair
    | |- errors _ Bump.p1 _ _ _ _ _ => apply Bump.pair
    | |- positivity _ Bump.p1 _ => apply Bump.pair
    | |- is_bayes _ Bump.ε1 _ _ _ => apply Bump.bayes
    | |- is_limiting _ Bump.ε1 _ _ => apply Bump.limiting
    | |- inside unit_interval _ => apply inside_unit; lra
    | |- _ => by_numbers
    end.

(** The start of a witness in the ramps. *)
Ltac in_the_ramps := exists unit_interval, Ramps.p1, Ramps.p2, Ramps.ε1, Ramps.ε2.
